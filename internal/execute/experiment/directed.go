package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	// A writer runs again before each reader only if that adds less than this, set-ups included.
	// A slower one runs once before each class. It is a judgement that keeps an order near twice the suite's time.
	cheapRerun = 50 * time.Millisecond
	// writersForEachState keeps the search linear where every test changes one counter.
	writersForEachState = 16
)

// stateIndex says who changes each piece of shared state.
type stateIndex struct {
	// changers left it with another value, and fillers only gave it a first one, or changed a library's own.
	changers, fillers map[string][]string
	exposures         map[string]*runner.Exposure
}

func (s *Study) indexState() stateIndex {
	s.mu.Lock()
	defer s.mu.Unlock()
	index := stateIndex{map[string][]string{}, map[string][]string{}, map[string]*runner.Exposure{}}
	for _, id := range s.order {
		subject := s.subjects[id]
		if subject.exposure == nil || !subject.Ran() || subject.crashes {
			continue
		}
		index.exposures[id] = subject.exposure
		for _, write := range subject.exposure.Writes {
			writers := index.changers
			if write.Filled || write.InLibrary {
				writers = index.fillers
			}
			writers[write.Name] = append(writers[write.Name], id)
		}
	}
	return index
}

// writersFor ranks the tests that change what one reads. State that few tests change comes
// first, since a counter that all of them move on can hardly matter; and caches come last.
func (x stateIndex) writersFor(id string) []string {
	if x.exposures[id] == nil {
		return nil
	}
	const fillWeight = 0.1
	weights := map[string]float64{}
	var ranked []string
	weigh := func(writers []string, weight float64) {
		for _, writer := range writers[:min(len(writers), writersForEachState)] {
			if weights[writer] == 0 && writer != id {
				ranked = append(ranked, writer)
			}
			weights[writer] = max(weights[writer], weight/float64(len(writers)))
		}
	}
	for _, read := range x.exposures[id].Reads {
		weigh(x.changers[read.Name], 1)
		weigh(x.fillers[read.Name], fillWeight)
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	return ranked
}

// directedOrders put each reader straight after its likeliest writers, and then run the readers without any.
func (s *Study) directedOrders() []batch {
	index := s.indexState()
	readers := s.pick(func(t *Subject) bool { return t.judged && !t.proven(core.Ordering) })
	writers := map[string][]string{}
	for _, reader := range readers {
		writers[reader] = slices.DeleteFunc(index.writersFor(reader), func(writer string) bool { return !s.shareProcess(writer, reader) })
	}
	readers = slices.DeleteFunc(s.riskiestFirst(readers), func(id string) bool { return len(writers[id]) == 0 })
	var orders []batch
	for rank := range s.effort(directedOrders) {
		order, lastWriter, lastContainer := batch{name: fmt.Sprint("writers before readers ", rank+1)}, "", ""
		for _, reader := range readers {
			if rank >= len(writers[reader]) {
				continue
			}
			writer, container := writers[reader][rank], core.ContainerOf(reader)
			if writer != lastWriter || container != lastContainer || s.rerunCost(writer, reader) < cheapRerun {
				order.tests = append(order.tests, writer)
			}
			order.tests, lastWriter, lastContainer = append(order.tests, reader), writer, container
		}
		orders = append(orders, order)
	}
	pureReaders := slices.DeleteFunc(readers, func(id string) bool { return len(index.exposures[id].Writes) > 0 })
	return append(orders, batch{name: "readers without writers", tests: pureReaders})
}

func (s *Study) rerunCost(writer, reader string) time.Duration {
	return s.snapshot(writer).Baseline.Duration + s.setupCost(writer) + s.setupCost(reader)
}

func (s *Study) setupCost(id string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setups[core.ContainerOf(id)]
}

// shareProcess reports whether the build can run two tests in one process.
func (s *Study) shareProcess(a, b string) bool {
	return s.can(runner.SharedProcess) || core.ContainerOf(a) == core.ContainerOf(b)
}
