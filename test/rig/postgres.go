package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// Postgres is a throwaway PostgreSQL server, as durable as it is by default.
type Postgres struct {
	// URL reaches the empty database "postgres" as its superuser.
	URL string

	bin     string
	dir     string
	owner   *syscall.Credential // nil: the current user
	process *Process
}

// StartPostgres starts a server from Debian's package, with its files in a new
// folder under parent, or under the system's temporary folder if parent is
// empty. PostgreSQL refuses to run as root, so root runs it as the user
// postgres, who must be able to enter parent. Each setting is NAME=VALUE.
func StartPostgres(ctx context.Context, parent string, settings ...string) (*Postgres, error) {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // fails only on a bad pattern
	if len(installed) == 0 {
		return nil, errors.New("PostgreSQL is not installed: apt-get install postgresql")
	}
	owner, err := postgresOwner()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "postgres-")
	if err != nil {
		return nil, err
	}
	pg := &Postgres{bin: filepath.Dir(installed[len(installed)-1]), dir: dir, owner: owner}

	password := rand.Text()
	if err = pg.create(ctx, password); err == nil {
		err = pg.serve(ctx, password, settings)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return pg, nil
}

// Stop ends the server, whoever is still connected, and deletes its files.
func (pg *Postgres) Stop() error {
	// To PostgreSQL, SIGTERM means waiting for every client to leave.
	return errors.Join(pg.process.stop(syscall.SIGINT), os.RemoveAll(pg.dir))
}

func (pg *Postgres) create(ctx context.Context, password string) error {
	passwordFile := filepath.Join(pg.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if pg.owner != nil {
		uid, gid := int(pg.owner.Uid), int(pg.owner.Gid)
		if err := errors.Join(os.Chown(pg.dir, uid, gid), os.Chown(passwordFile, uid, gid)); err != nil {
			return err
		}
	}
	// --no-sync spares only the first copy of the files; the server syncs as usual.
	_, err := run(pg.command(ctx, "initdb", "--pgdata=data", "--no-sync", "--encoding=UTF8", "--locale=C",
		"--username=postgres", "--auth=scram-sha-256", "--pwfile=password"))
	return err
}

func (pg *Postgres) serve(ctx context.Context, password string, settings []string) error {
	addr, err := FreeAddr()
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return err
	}
	args := []string{"-D", "data", "-h", host, "-p", port, "-c", "unix_socket_directories="}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	// The server outlives ctx, which bounds only the start.
	pg.process, err = start(pg.command(context.WithoutCancel(ctx), "postgres", args...))
	if err != nil {
		return err
	}
	err = pg.process.WaitReady(ctx, func(ctx context.Context) error {
		_, err := run(pg.command(ctx, "pg_isready", "-h", host, "-p", port))
		return err
	})
	if err != nil {
		pg.process.Kill()
		return err
	}
	pg.URL = fmt.Sprintf("postgres://postgres:%s@%s/postgres?sslmode=disable", password, addr)
	return nil
}

func (pg *Postgres) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := command(ctx, filepath.Join(pg.bin, program), args...)
	cmd.Dir = pg.dir
	cmd.SysProcAttr.Credential = pg.owner
	return cmd
}

func postgresOwner() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil // to os/exec, no credential means the current user
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		return nil, fmt.Errorf("find the account to run PostgreSQL: %w", err)
	}
	uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}
