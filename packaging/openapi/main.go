// Command openapi writes box.json and hq.json, the two programs' OpenAPI descriptions, into the folder that it is
// given. The screens' types are generated from them.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/tillbox/tillbox/cloud"
	"github.com/tillbox/tillbox/edge"
	"github.com/tillbox/tillbox/shared/cli"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "openapi:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New("give one argument: the folder to write to")
	}
	out, log := args[0], cli.Logger(slog.LevelWarn)
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	return errors.Join(
		describe(ctx, filepath.Join(out, "box.json"), func(dir string) (cli.Program, error) {
			return edge.Open(ctx, edge.Config{Dir: dir, Log: log})
		}),
		describe(ctx, filepath.Join(out, "hq.json"), func(dir string) (cli.Program, error) {
			return cloud.Open(ctx, cloud.Config{Dir: dir, Log: log})
		}),
	)
}

// describe asks the program itself, since its routes exist only once it has opened a data folder.
func describe(ctx context.Context, file string, open func(dir string) (cli.Program, error)) (err error) {
	dir, err := os.MkdirTemp("", "tillbox-openapi-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	program, err := open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, program.Close()) }()

	var description []byte
	if err := cli.Direct(program.Local()).Call(ctx, "GET /openapi.json", nil, &description); err != nil {
		return err
	}
	return os.WriteFile(file, description, 0o600)
}
