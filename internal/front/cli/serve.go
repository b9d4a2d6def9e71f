package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/base/textfile"
	service "neuroflake/internal/front/http"
)

const maxTokenBytes = 1 << 20

type serveCommand struct {
	scanner           *scannerFlags
	config            service.Config
	listen, tokenFile string
	quarantine        string
	logLevel          *string
}

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer scans over HTTP, and serve the team's history",
		Long: "Serve answers POST /v1/scan with the document of scan --format json. It has a page at /, and describes itself at /openapi.json.\n" +
			"With --model fused it offers the symbolic model too, and each request may choose.\n\n" +
			"It shows the history at /team. With a token, jobs can use that history as --history https://HOST, with no database password.",
		Example: "  NEUROFLAKE_TOKEN=secret neuroflake serve --listen :8080\n  neuroflake serve --history postgres://ci@db/flakes --token-file token.txt --retention 90d",
		Args:    cobra.NoArgs,
	}
	c := &serveCommand{scanner: addScannerFlags(cmd), logLevel: choiceFlag(cmd, "log-level", "least level to log", "info", "debug", "warn", "error")}
	c.scanner.addBudget(cmd)
	flags, limits, defaults := cmd.Flags(), &c.config.Limits, service.DefaultLimits()
	flags.StringVar(&c.listen, "listen", "127.0.0.1:8080", "the `ADDRESS` to listen on")
	flags.StringVar(&c.config.Token, "token", "", "the bearer token that scans and jobs need; prefer NEUROFLAKE_TOKEN, which other users cannot see")
	flags.StringVar(&c.tokenFile, "token-file", "", "read the token from this `FILE`")
	historyFlag(cmd)
	retentionFlag(cmd)
	flags.StringVar(&c.quarantine, "quarantine", "", "the quarantine `FILE` that the team's page shows (default: that of the checkout)")
	flags.BoolVar(&c.config.Private, "private", false, "make the history's pages ask for the token too")
	flags.StringArrayVar(&c.config.PublicHosts, "public-host", nil, "a `NAME` under which a proxy on this machine passes on requests for those pages")
	flags.Int64Var(&limits.UploadBytes, "max-upload", defaults.UploadBytes, "the largest upload of results, in `BYTES`")
	flags.Int64Var(&limits.BodyBytes, "max-body", defaults.BodyBytes, "the largest request, in `BYTES`")
	flags.Int64Var(&limits.MemoryBytes, "max-memory", defaults.MemoryBytes, "the `BYTES` of memory that running scans may take together; a larger scan gets 413 (default: they share 384 MiB, and a larger one runs alone)")
	flags.DurationVar(&limits.Timeout, "timeout", defaults.Timeout, "time for a request's upload, wait and scan")
	flags.IntVar(&limits.Concurrency, "concurrency", defaults.Concurrency, "scans that each model runs at once (default: two for each core)")
	flags.Lookup("concurrency").DefValue = "0" // The help is the same on every machine.
	flags.IntVar(&limits.Queue, "queue", defaults.Queue, "further requests that may wait; the rest get 429")
	flags.DurationVar(&c.config.Drain, "drain", 0, "on a signal, report not ready but keep answering for this long")
	_ = errors.Join(cmd.MarkFlagFilename("token-file"), cmd.MarkFlagFilename("quarantine")) // Both flags exist.
	cmd.MarkFlagsMutuallyExclusive("token", "token-file")
	cmd.RunE = c.run
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, _ []string) error {
	if err := c.readToken(cmd); err != nil {
		return badInput(err)
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(*c.logLevel)); err != nil {
		return err
	}
	c.config.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	models, err := app.OpenServedModels(cmd.Context(), c.scanner.options(cmd))
	if err != nil {
		return err
	}
	defer models.Close()
	defer gcpace.Start()()
	c.config.Models = models
	listener, err := net.Listen("tcp", c.listen)
	if err != nil {
		return badInput(err)
	}
	defer listener.Close()
	isLocal := listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	if err := c.openHistory(cmd, isLocal); err != nil {
		return err
	}
	server, err := service.New(c.config)
	if err != nil {
		return badInput(err)
	}
	if !isLocal && c.config.Token == "" {
		c.config.Log.Warn("other machines can reach this service, and it has no token; set NEUROFLAKE_TOKEN")
	}
	return server.Serve(cmd.Context(), listener)
}

// openHistory shows other machines only a history that was named: a service that was started to scan must not publish one.
func (c *serveCommand) openHistory(cmd *cobra.Command, isLocal bool) (err error) {
	source := historySource(cmd)
	if source.Off || source.Location == "" && !isLocal {
		return nil
	}
	source.Warn = func(message string) { c.config.Log.Warn(message) }
	if !isLocal && !c.config.Private {
		source.Warn("other machines can read the history's pages, with their stack traces; --private asks for the token")
	}
	c.config.History, err = app.OpenServedHistory(cmd.Context(), source, c.quarantine)
	return err
}

// readToken refuses an empty token, which would leave the service open by accident.
func (c *serveCommand) readToken(cmd *cobra.Command) error {
	if c.tokenFile != "" {
		text, err := textfile.Read(c.tokenFile, maxTokenBytes)
		if err != nil {
			return err
		}
		c.config.Token = string(text)
	}
	c.config.Token = strings.TrimSpace(c.config.Token)
	if c.config.Token == "" && (cmd.Flags().Changed("token") || cmd.Flags().Changed("token-file")) {
		return fmt.Errorf("%s: the token is empty", cmp.Or(c.tokenFile, "--token"))
	}
	return nil
}
