package shop

import (
	"os"
	"testing"
)

var (
	rate     = 20
	currency = "EUR"
	discount = 0
	symbol   string
)

func TestReducedRate(t *testing.T) {
	t.Parallel()
	defer func(old int) { rate = old }(rate)
	rate = 5 // root
	if rate != 5 {
		t.Fail()
	}
}

func TestUsualRate(t *testing.T) {
	t.Parallel()
	if rate != 20 { // want
		t.Fail()
	}
}

func TestEachLanguage(t *testing.T) {
	for _, language := range []string{"de", "fr"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			os.Setenv("LANGUAGE", language) // want
			if os.Getenv("LANGUAGE") != language {
				t.Fail()
			}
		})
	}
}

func TestEachCurrency(t *testing.T) {
	for _, code := range []string{"CHF", "SEK"} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			symbol = code // want
		})
	}
}

// It has ended, and has restored the variable, before any parallel test goes on.
func TestDollars(t *testing.T) {
	defer func(old string) { currency = old }(currency)
	currency = "USD"
}

func TestEuros(t *testing.T) {
	t.Parallel()
	if currency != "EUR" {
		t.Fail()
	}
}

// No other parallel test uses the variable.
func TestDiscount(t *testing.T) {
	t.Parallel()
	defer func(old int) { discount = old }(discount)
	discount = 10
}
