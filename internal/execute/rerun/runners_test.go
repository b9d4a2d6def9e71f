package rerun_test

import (
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/testutil/tier"
)

func TestPytest(t *testing.T) {
	p := newProject(t, "pytest", tools("runners/venv/bin/pytest"))
	p.useInstalledRunners()
	const cart = "tests.test_cart"
	p.expect(flags("--runs 1 --shuffles 1 --no-suite --experiment none"),
		want{id: "tests/test_cart.py::TestCart::test_cases[a b]", verdict: core.Stable, passes: 1, runs: 1},
		want{id: cart + ".TestCart#test_cases[c::d]", verdict: core.Broken, runs: 1},
		want{id: cart + "#test_teardown", verdict: core.Broken, runs: 1},
		want{id: cart + "#test_retried", verdict: core.Flake, runs: 1},
		want{id: cart + "#test_skipped", verdict: core.Inconclusive, reason: "skipped: needs a printer"},
		want{id: cart + "#test_removed", verdict: core.Inconclusive, reason: "not found"},
		want{id: "typo.test_typo#test_typo", verdict: core.Inconclusive, reason: "not compiled: ModuleNotFoundError"},
	)
	report := p.expect(flags("--runs 1 --shuffles 1 --no-suite --experiment ordering,env-leak"),
		want{id: cart + "#test_victim", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: cart + "#test_polluter"},
		want{id: cart + "#test_leaks", verdict: core.Flake, passes: 1, runs: 1, cause: core.EnvLeak},
		want{id: cart + ".TestCart#test_stable", verdict: core.Stable, passes: 1, runs: 1},
	)
	p.expect(flags("--runs 1 --experiment hash-order"), want{id: cart + "#test_hash_order", verdict: core.Flake, passes: 1, runs: 1, cause: core.HashOrder})
	p.expect(flags("--timeout 2s"), want{id: "slow.test_slow#test_hangs", verdict: core.Inconclusive, reason: "timed out"})
	p.reproduces(report.Results[0].Reproduce, "assert 'USD' == 'EUR'")
}

func TestJestAndVitest(t *testing.T) {
	for _, tool := range []string{"jest", "vitest"} {
		t.Run(tool, func(t *testing.T) {
			if tool == "vitest" {
				tier.Long(t)
			}
			p := newProject(t, "script", "node", tools("runners/node_modules/.bin", tool))
			p.useInstalledRunners()
			if tool == "jest" {
				p.write("package.json", `{"scripts": {"test": "jest --coverage"}}`)
				p.files = p.files[1:]
			}
			p.expect(flags("--runs 1 --experiment none -- --maxWorkers=2"),
				want{id: "cart.test.js#cart (empty) costs $0.00", verdict: core.Stable, passes: 1, runs: 1},
				want{id: "old/cart.test.js#cart (empty) > costs $0.00", verdict: core.Broken, runs: 1},
				want{id: "cart.test.js#cart (empty) prints", verdict: core.Inconclusive, reason: "skipped"},
				want{id: "cart.test.js#absent", verdict: core.Inconclusive, reason: "not found"},
				want{id: "typo.test.js#typo", verdict: core.Inconclusive, reason: "not compiled"},
				want{id: "cart.test.js#retried passes at last", verdict: core.Flake, runs: 1},
				want{id: "cart.test.js#is even", verdict: core.Broken, runs: 1},
			)
			report := p.expect(flags("--runs 1 --experiment ordering"),
				want{id: "cart.test.js#victim", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: "cart.test.js#polluter"})
			if report.Results[0].Runner != tool {
				t.Errorf("ran under %s", report.Results[0].Runner)
			}
		})
	}
}

func TestJestWithItsOwnTestRunner(t *testing.T) {
	p := newProject(t, "script", "node", tools("runners/node_modules/.bin", "jest"))
	p.useInstalledRunners()
	p.write("package.json", `{"scripts": {"test": "jest"}, "jest": {"testRunner": "./own-runner.js"}}`)
	p.write("own-runner.js", `const circus = require('jest-circus/runner');
		module.exports = (...args) => { args[2].global.PRICE = 5; return (circus.default ?? circus)(...args); };`)
	p.write("price.test.js", `test('is set', () => expect(PRICE).toBe(5)); test('is wrong', () => expect(PRICE).toBe(6));`)
	p.files = p.files[1:]
	p.expect(flags("--runs 1 --experiment none"),
		want{id: "price.test.js#is set", verdict: core.Stable, passes: 1, runs: 1},
		want{id: "price.test.js#is wrong", verdict: core.Broken, runs: 1})
}

func TestCargo(t *testing.T) {
	p := newProject(t, "cargo", "cargo")
	report := p.expect(flags("--runs 2"),
		want{id: "shop#tests::stable", verdict: core.Stable, passes: 2, runs: 2},
		want{id: "tests::panics_as_expected", verdict: core.Stable, passes: 2, runs: 2},
		want{id: "shop#tests::stable_and_broken", verdict: core.Broken, runs: 2},
		want{id: "shop#tests::skipped", verdict: core.Inconclusive, reason: "skipped: needs a printer"},
		want{id: "shop#tests::stab", verdict: core.Inconclusive, reason: "not found"},
		want{id: "shop#tests::victim", verdict: core.Flake, passes: 2, runs: 2, cause: core.Ordering, other: "shop#tests::polluter"},
	)
	p.reproduces(report.Results[5].Reproduce, "IN_DOLLARS")
	p.expect(flags("--timeout 2s"), want{id: "shop::slow#hangs", verdict: core.Inconclusive, reason: "timed out"})
	p.write("shop/tests/typo.rs", "#[test] fn typo() { missing() }")
	p.expect(nil, want{id: "shop::typo#typo", verdict: core.Inconclusive, reason: "not compiled: error[E0425]"})
}

func TestCustomCommandWithARealRunner(t *testing.T) {
	p := newProject(t, "go", "go")
	command := []string{"--experiment", "none", "--runs", "3", "--command"}
	p.expect(append(command, "go test -json -count=1 -run ^{name}$ {class}"),
		want{id: shop + "cart#TestEveryOtherTime", verdict: core.Flake, passes: 2, runs: 3},
		want{id: shop + "cart#TestAbsent$(touch hacked)", verdict: core.Inconclusive, reason: "not found"},
	)
	if runner.Exists(p.dir, "hacked") {
		t.Error("a test's name went through a shell")
	}
	result := p.rerun(1, append(command, "go test -json -run ^{name}$ {class}", shop+"cart#TestStable")...).Results[0]
	if result.Verdict != core.Inconclusive || result.Reason != "served from the runner's cache" {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}
