package buildlog

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

var (
	gradleTask     = lazy.Regexp(`Execution failed for task '([^']+)'`)
	gradleProgress = lazy.Regexp(`^> Task (\S+) FAILED$`)
	gradleFailures = lazy.Regexp(`^FAILURE: Build completed with (\d+) failures`)
	gradleTotals   = lazy.Regexp(`^\d+ tests? completed, (\d+) failed`)
	gradleReport   = lazy.Regexp(`([^/]+)/build/reports/`)
)

func readGradle(a *Account, lines []string) {
	var announced, explained int
	var failedTasks []string
	running := false
	explainedTasks := map[string]bool{}
	for i, line := range lines {
		switch {
		case strings.Contains(line, "Exception: Execution failed for task '"):
			// --stacktrace repeats the failure.
		case strings.Contains(line, "Execution failed for task '"):
			explained++
			explainedTasks[a.gradleTask(line, lines[i+1:])] = true
		case line == "* What went wrong:" && i+1 < len(lines) && !strings.Contains(lines[i+1], "Execution failed for task '"):
			explained++
			a.fault("%s %s", lines[i+1], strings.Join(gradleCauses(lines[i+2:]), " "))
		case strings.HasPrefix(line, "FAILURE: Build "):
			announced++
			if match := gradleFailures().FindStringSubmatch(line); match != nil {
				announced += number(match[1]) - 1
			}
		case strings.HasPrefix(line, "BUILD FAILED"):
			announced, a.end = max(announced, 1), max(a.end, i+1)
		case strings.HasPrefix(line, "BUILD SUCCESSFUL"):
			running = false
		case strings.HasPrefix(line, "> Task "):
			running = true
			if !strings.HasSuffix(line, " FAILED") {
				continue
			}
			if match := gradleProgress().FindStringSubmatch(line); match != nil {
				failedTasks = append(failedTasks, match[1])
			}
		case strings.Contains(line, " completed, "):
			if match := gradleTotals().FindStringSubmatch(line); match != nil {
				a.FailedTests += number(match[1])
			}
		case strings.Contains(line, "Process 'Gradle Test Executor") && strings.Contains(line, "finished with non-zero exit value") && explained == 0:
			a.fault("%s", line)
		}
	}
	for _, task := range failedTasks {
		if !explainedTasks[task] {
			a.fault("the task %s failed, and the log does not say why", task)
		}
	}
	if running && explained+announced+len(failedTasks) == 0 {
		a.fault("the log ends before Gradle's result")
	}
	if explained < announced {
		a.fault("Gradle counts %d failures, and the log gives a reason for %d", announced, explained)
	}
}

// gradleTask reads why a task failed, and returns its path.
func (a *Account) gradleTask(line string, following []string) (task string) {
	if match := gradleTask().FindStringSubmatch(line); match != nil {
		task = match[1]
	}
	causes := gradleCauses(following)
	if len(causes) != 1 || !strings.HasPrefix(causes[0], "There were failing tests") {
		a.fault("the task %s failed: %s", task, strings.Join(causes, " "))
		return task
	}
	step := Step{Name: task}
	if match := gradleReport().FindStringSubmatch(causes[0]); match != nil {
		step.Module = match[1]
	} else if projects := strings.Split(task, ":"); len(projects) > 1 {
		step.Module = projects[len(projects)-2]
	}
	a.Steps = append(a.Steps, step)
	note(&a.Unverified, "Gradle skips the tasks that depend on a failed one, and without --continue all later ones; with ignoreFailures it runs them")
	return task
}

// gradleCauses returns the reasons that Gradle lists at the start of some lines.
func gradleCauses(lines []string) (causes []string) {
	for _, line := range lines {
		cause, found := strings.CutPrefix(strings.TrimSpace(line), "> ")
		if !found {
			break
		}
		causes = append(causes, cause)
	}
	return causes
}
