package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
	"neuroflake/internal/track/history/postgres"
	"neuroflake/internal/track/history/remote"
	"neuroflake/internal/track/history/sqlite"
)

// HistorySource says which history a command uses. Its zero value is the project's own.
type HistorySource struct {
	// Location names another history than the project's own: a file, a PostgreSQL database or a service.
	// It may hold a password, so no message repeats it.
	Location string
	// Off makes a command neither read nor write any history.
	Off bool
	// RetentionDays, unless it is 0, is for how long results are kept after others are recorded.
	RetentionDays int
	Warn          Warn
	// Outage, unless it is nil, spares a command several waits in a row for a history that cannot be reached.
	Outage *Outage
}

// Outage remembers an error for a short while: after a long build, the history may well be back.
type Outage struct {
	mutex sync.Mutex
	err   error
	until time.Time
}

// unless returns the error that it remembers, or else that of work.
func (o *Outage) unless(work func() error) error {
	const memory = 30 * time.Second // A judgement.
	if o == nil {
		return work()
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !errors.Is(o.err, history.ErrUnreachable) || time.Now().After(o.until) {
		o.err = work()
		o.until = time.Now().Add(memory)
	}
	return o.err
}

// historyPlace is a location that was understood.
type historyPlace struct {
	kind history.Kind
	// name is safe to print.
	name         string
	open, create openFunc
	// spool is set for all but a file.
	spool bundle.Spool
}

type openFunc func(context.Context) (history.JobStore, error)

// opener binds a store's Open or Create to its place.
func opener[Place any, Store history.JobStore](open func(context.Context, Place) (Store, error), place Place) openFunc {
	return func(ctx context.Context) (history.JobStore, error) { return open(ctx, place) }
}

func (s HistorySource) place(dir string) (*historyPlace, error) {
	// A secret that was pasted into a CI system often ends in a line break.
	address := strings.TrimSpace(s.Location)
	kind, err := history.KindOf(address)
	p := &historyPlace{kind: kind}
	switch {
	case err != nil:
		return nil, BadInput(err)
	case kind == history.InFile:
		if p.name = s.Location; p.name == "" {
			p.name = sqlite.DefaultPath(checkout.RootOf(dir))
		}
		p.open, p.create = opener(sqlite.Open, p.name), opener(sqlite.Create, p.name)
		return p, nil
	case kind == history.InPostgres:
		database, err := postgres.ParseAddress(address)
		if err != nil {
			return nil, BadInput(err)
		}
		p.name, p.open, p.create = database.String(), opener(postgres.Open, database), opener(postgres.Create, database)
	default:
		client, err := remote.New(address, os.Getenv(remote.TokenVariable))
		if err != nil {
			return nil, BadInput(err)
		}
		p.name, p.open = client.String(), func(context.Context) (history.JobStore, error) { return client, nil }
		p.create = p.open
	}
	p.spool = bundle.SpoolOf(checkout.RootOf(dir), p.name)
	return p, nil
}

// Path returns the file that holds the history of the project in dir, or "" if it is turned off or in no file.
func (s HistorySource) Path(dir string) string {
	if p, err := s.place(dir); err == nil && p.kind == history.InFile && !s.Off {
		return p.name
	}
	return ""
}

// Lookup returns, by id, the records of tests of the project in dir. Without a history it returns nil.
func (s HistorySource) Lookup(ctx context.Context, dir string, ids []string) (map[string][]*history.Record, error) {
	return s.loadIfAny(ctx, dir, history.Filter{IDs: append([]string{}, ids...)})
}

func (s HistorySource) loadIfAny(ctx context.Context, dir string, filter history.Filter) (byID map[string][]*history.Record, err error) {
	err = s.readIfAny(ctx, dir, func(store history.JobStore) error {
		records, err := store.Load(ctx, filter)
		byID = history.ByID(records)
		return err
	})
	return byID, err
}

// ProvenFlakes returns the records of the tests of the project in dir that are known to be flaky. Each one's Proof says why.
func (s HistorySource) ProvenFlakes(ctx context.Context, dir string) (records []*history.Record, err error) {
	err = s.readIfAny(ctx, dir, func(store history.JobStore) (err error) {
		records, err = store.Load(ctx, history.Filter{Brief: true})
		return err
	})
	return slices.DeleteFunc(records, func(r *history.Record) bool { return !r.HasFlaked() }), err
}

// RecentBuilds returns a job's last builds on a branch and on the main one, newest first. Without a history it returns nil.
func (s HistorySource) RecentBuilds(ctx context.Context, dir, job, branch string) (builds []history.Build, err error) {
	err = s.readIfAny(ctx, dir, func(store history.JobStore) (err error) {
		builds, err = store.RecentBuilds(ctx, job, branch)
		return err
	})
	return builds, err
}

// tolerateOutage turns an outage into a warning, for a command whose answer only gets less certain without the history.
func (s HistorySource) tolerateOutage(err error) error {
	if !errors.Is(err, history.ErrUnreachable) {
		return err
	}
	s.Warn.Printf("%v; so no earlier result is known", err)
	return nil
}

// read hands work a history that must exist.
func (s HistorySource) read(ctx context.Context, dir string, work func(history.JobStore) error) error {
	p, err := s.place(dir)
	if err != nil {
		return err
	}
	return s.use(ctx, p, p.open, work)
}

// readIfAny is read for a command that can do without a history.
func (s HistorySource) readIfAny(ctx context.Context, dir string, work func(history.JobStore) error) error {
	if s.Off {
		return nil
	}
	err := s.read(ctx, dir, work)
	if errors.Is(err, history.ErrNoHistory) {
		// A CI cache is empty on its first run, so this cannot be an error.
		if p, err := s.place(dir); err == nil && s.Location != "" {
			s.Warn.Printf("there is no history at %s, so no earlier result is known", p.name)
		}
		return nil
	}
	return err
}

// write hands work the history, which it makes first if there is none.
func (s HistorySource) write(ctx context.Context, p *historyPlace, work func(history.JobStore) error) error {
	if info, err := os.Stat(p.name); p.kind == history.InFile && err == nil && info.Size() == 0 {
		s.Warn.Printf("%s is empty, so a new history starts there; if it had results, merge a copy into it", p.name)
	}
	return s.use(ctx, p, p.create, work)
}

func (s HistorySource) use(ctx context.Context, p *historyPlace, open openFunc, work func(history.JobStore) error) error {
	return historyError(s.Outage.unless(func() error { return s.catchUp(ctx, p, open, work) }))
}

// catchUp first sends what waits in the spool, since that is evidence too.
func (s HistorySource) catchUp(ctx context.Context, p *historyPlace, open openFunc, work func(history.JobStore) error) error {
	isBehind := p.kind != history.InFile && !p.spool.IsEmpty()
	if isBehind {
		open = p.create
	}
	store, err := open(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	if isBehind {
		sent, err := p.spool.Send(ctx, store, s.Warn.Printf)
		if sent.Recorded > 0 {
			s.Warn.Printf("%s has now recorded the reports that were waiting for it: %d", p.name, sent.Recorded)
		}
		if err != nil {
			return err
		}
	}
	return work(store)
}

// whole adapts work that needs more than a service offers to jobs.
func whole(work func(history.Store) error) func(history.JobStore) error {
	return func(store history.JobStore) error {
		if store, isWhole := store.(history.Store); isWhole {
			return work(store)
		}
		return BadInput(fmt.Errorf("%s is a service, and this command needs its database; the service shows its history at /team", store))
	}
}

// historyError blames the input for a history that is missing or unusable.
func historyError(err error) error {
	if errors.Is(err, history.ErrNoHistory) || errors.Is(err, history.ErrUnusable) || errors.Is(err, bundle.ErrInvalid) {
		return BadInput(err)
	}
	return err
}
