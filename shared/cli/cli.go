// Package cli is what the two command lines share: flags, signals, and the way to a daemon.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/datadir"
)

// Main runs a program's root command, which must have --data, and exits. The command's context ends on SIGINT or SIGTERM.
func Main(root *cobra.Command) {
	syscall.Umask(0o077) // Everything that these programs write is private.
	root.SilenceUsage, root.SilenceErrors = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := flagsFromEnvironment(cmd.Flags()); err != nil {
			return err
		}
		return datadir.CheckOwner(cmd.Flag("data").Value.String(), root.Name())
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal kills.
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", root.Name(), err)
		os.Exit(1)
	}
}

// flagsFromEnvironment lets TILLBOX_DRY_RUN stand for --dry-run. A repeatable flag takes a list split by spaces.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "TILLBOX_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		values := []string{os.Getenv(name)}
		if flag.Changed || values[0] == "" {
			return
		}
		if _, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			values = strings.Fields(values[0])
		}
		for _, value := range values {
			if e := flags.Set(flag.Name, value); e != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, e))
			}
		}
	})
	return err
}

// Group returns a command that only holds others, and that fails on a word which names none of them.
func Group(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(commands...)
	return group
}

// DataFlag gives root and all its commands --data.
func DataFlag(root *cobra.Command, dir *string) {
	base := "/var/lib"
	if home, err := os.UserHomeDir(); err == nil && os.Geteuid() != 0 {
		base = filepath.Join(home, ".local", "share")
	}
	root.PersistentFlags().StringVar(dir, "data", filepath.Join(base, root.Name()), "the data `folder`")
}

// ListenFlags gives a serve command --listen, --tls-cert and --tls-key.
func ListenFlags(cmd *cobra.Command, addr *api.Address, defaultListen string) {
	cmd.Flags().StringVar(&addr.Listen, "listen", defaultListen, "the `address` to serve; HTTPS unless it is loopback")
	cmd.Flags().StringVar(&addr.CertFile, "tls-cert", "", "a PEM certificate `file`, instead of the program's own")
	cmd.Flags().StringVar(&addr.KeyFile, "tls-key", "", "that certificate's key `file`")
}

// Logger writes to standard error, which leaves standard output to a command's result.
func Logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// ReadFile reads a file that is to be sent to a program, and refuses one that the program would not take.
func ReadFile(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if int64(len(data)) > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxBytes>>20)
	}
	return data, err
}
