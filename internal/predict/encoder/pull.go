package encoder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"neuroflake/internal/predict/encoder/bpe"
	"neuroflake/internal/predict/encoder/checkpoint"
	"neuroflake/internal/predict/encoder/hub"
	"neuroflake/internal/predict/encoder/onnxrt"
	"neuroflake/internal/predict/encoder/wordpiece"
)

const lockPoll = 200 * time.Millisecond

// PullOptions says where Pull gets the checkpoint, and whom it tells.
type PullOptions struct {
	// From is a local folder to use in place of the hub.
	From string
	// Revision is a commit, branch or tag on the hub. The default is the pinned commit of a known model, or else main.
	Revision string
	// Say is told each step. Progress, if set, follows the downloads.
	Say      func(message string)
	Progress func(file string, done, total int64)
}

// InputError marks a failure that lies in what the user named, and not in this machine or its network.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// Pull installs what is missing or damaged of an encoder and of ONNX Runtime,
// and returns spec with the fingerprint of the weights.
func Pull(ctx context.Context, settings Settings, spec Spec, options PullOptions) (Spec, error) {
	settings, err := settings.complete()
	if err = errors.Join(err, hub.CheckName(spec.Model), hub.CheckName(cmp.Or(options.Revision, "main"))); err != nil {
		return spec, InputError{err}
	}
	if options.Say == nil {
		options.Say = func(string) {}
	}
	p := puller{settings, spec, options, hub.FromEnvironment(settings.downloadsDir())}
	p.hub.Progress, p.hub.Warn = options.Progress, settings.Warn
	// The runtime comes first, because it is the smaller download and the likelier to fail.
	err = onnxrt.Install(ctx, settings.runtimeDir(), onnxrt.InstallOptions{Named: settings.Library, Offline: p.hub.Offline, Say: options.Say})
	if err != nil {
		if settings.Library != "" {
			err = InputError{err}
		}
		return spec, err
	}
	installed, err := p.install(ctx)
	spec.Fingerprint = installed.Fingerprint
	return spec, err
}

type puller struct {
	settings Settings
	spec     Spec
	options  PullOptions
	hub      *hub.Client
}

// ready returns the installation if it is whole and the user named no source to read again.
func (p puller) ready() (installation, bool) {
	installed, err := findInstallation(p.settings, p.spec)
	named := p.options.From != "" || p.options.Revision != "" && p.options.Revision != installed.Revision
	return installed, err == nil && !named && installed.verify(p.spec.Precision) == nil
}

func (p puller) install(ctx context.Context) (installation, error) {
	if installed, ok := p.ready(); ok {
		return installed, nil
	}
	source := hub.Snapshot{Dir: p.options.From}
	if source.Dir == "" {
		var err error
		source, err = p.download(ctx)
		if errors.Is(err, hub.ErrNotServed) {
			return installation{}, InputError{fmt.Errorf("%w; a local copy works with --from", err)}
		} else if err != nil {
			return installation{}, err
		}
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return installation{}, err
	}
	defer unlock()
	return p.convert(ctx, source)
}

// lock keeps two pulls from each saving a manifest without the other's files.
func (p puller) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(p.settings.encodersDir(), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(p.settings.encodersDir(), ".lock"))
	_, err = lock.TryLockContext(ctx, lockPoll)
	return func() { _ = lock.Close() }, err
}

func (p puller) download(ctx context.Context) (hub.Snapshot, error) {
	pinned := pinnedRevision(p.spec.Model)
	request := hub.Request{
		Model:    p.spec.Model,
		Revision: cmp.Or(p.options.Revision, p.installedRevision(), pinned, "main"),
		// BERT has one file in place of RoBERTa's two.
		Files: [][]string{{checkpoint.ConfigFile}, {bpe.VocabularyFile, wordpiece.VocabularyFile}, {bpe.MergesFile, wordpiece.VocabularyFile},
			{checkpoint.SafetensorsFile, checkpoint.PyTorchFile}},
	}
	p.options.Say(fmt.Sprintf("fetching %s at %s", request.Model, request.Revision))
	snapshot, err := p.hub.Fetch(ctx, request)
	if p.options.Revision != "" || request.Revision == "main" || !errors.Is(err, hub.ErrNotServed) {
		return snapshot, err
	}
	// Some mirrors serve only the main branch.
	wanted := request.Revision
	request.Revision = "main"
	snapshot, err = p.hub.Fetch(ctx, request)
	if err == nil && snapshot.Commit != wanted {
		p.settings.Warn(fmt.Sprintf("revision %s is not served; using main, at %s", wanted, snapshot.Commit))
	}
	return snapshot, err
}

// installedRevision makes a repair, or a second precision, come from the commit that is installed.
func (p puller) installedRevision() string {
	found, _ := installationsIn(modelDir(p.settings, p.spec.Model))
	for _, installed := range found {
		if installed.Fingerprint == cmp.Or(p.spec.Fingerprint, installed.Fingerprint) {
			return installed.Revision
		}
	}
	return ""
}
