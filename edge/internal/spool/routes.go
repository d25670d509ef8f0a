package spool

import (
	"context"
	"strconv"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/shared/api"
)

// Routes serves the printers' state, what staff can do about it, and the set-up.
func (s *Spool) Routes(server *api.Server) {
	s.staffRoutes(server)
	s.setupRoutes(server)
}

type (
	jobPath struct {
		ID string `path:"id"`
	}
	queueClearing struct {
		Station string `json:"station" maxLength:"60"`
	}
	drawerRequest struct {
		Reason string `json:"reason" maxLength:"200"`
	}
)

func (s *Spool) staffRoutes(server *api.Server) {
	api.Route(server, api.Op{
		ID: "listPrinters", Route: "GET /v1/printers", Right: Watch,
		Summary: "Each printer's state, and the tickets that may not have printed",
	}, func(ctx context.Context, _ *struct{}) (Printers, error) { return s.status(ctx) })

	api.Route(server, api.Op{
		ID: "listPrintouts", Route: "GET /v1/printouts", Right: Watch,
		Summary: "What the on-screen printers printed last",
	}, func(ctx context.Context, _ *struct{}) (Printouts, error) { return s.printouts(ctx) })

	api.Route(server, api.Op{
		ID: "listPrintJobs", Route: "GET /v1/print-jobs", Right: Watch,
		Summary: "The latest tickets, and where each stands",
	}, func(ctx context.Context, _ *struct{}) (PrintJobs, error) { return s.latestJobs(ctx) })

	api.Route(server, api.Op{
		ID: "reprintJob", Route: "POST /v1/print-jobs/{id}/reprint", Right: Reprint,
		Summary: "Print a ticket again, marked as a copy",
	}, s.onJob(s.reprint))

	api.Route(server, api.Op{
		ID: "dismissJob", Route: "POST /v1/print-jobs/{id}/dismiss", Right: Reprint,
		Summary: "Take a ticket off the list without printing it",
	}, s.onJob(s.dismiss))

	api.Route(server, api.Op{
		ID: "clearPrintQueue", Route: "POST /v1/print-jobs/clear", Right: Reprint,
		Summary: "Drop the tickets that wait for a station's printer",
	}, command(s, func(tx *journal.Tx, c queueClearing) (ClearedQueue, error) { return s.clearQueue(tx, c.Station) }))

	api.Route(server, api.Op{
		ID: "redirectStation", Route: "PUT /v1/printers/redirects", Right: Reprint,
		Summary: "Send a station's tickets to the printer of another, or stop doing so",
	}, command(s, func(tx *journal.Tx, r PrintRedirect) (PrintRedirect, error) { return r, s.redirect(tx, r) }))

	api.Route(server, api.Op{
		ID: "openDrawer", Route: "POST /v1/drawer/openings", Right: Watch,
		Summary: "Open this till's drawer with no sale, which needs the right drawer.open or an approval",
	}, command(s, func(tx *journal.Tx, r drawerRequest) (DrawerOpening, error) { return s.openWithNoSale(tx, r.Reason) }))
}

func (s *Spool) setupRoutes(server *api.Server) {
	api.Route(server, api.Op{
		ID: "getPrinterSetup", Route: "GET /v1/printers/setup", Right: Manage,
		Summary: "Each station's printers, the devices that were found, and the profiles",
	}, func(ctx context.Context, _ *struct{}) (PrinterSetup, error) {
		err := s.reloadProfiles(ctx)
		return s.overview(), err
	})

	api.Route(server, api.Op{
		ID: "addPrinter", Route: "POST /v1/printers", Right: Manage,
		Summary: "Give a station a printer or a backup, in place of the one that it has",
	}, func(ctx context.Context, in *api.Body[PrinterAssignment]) (PrinterAssignment, error) {
		// Files are looked at here, since the writer must not wait for them. The command names any other fault.
		if address, err := printer.Parse(in.Body.URL); err == nil {
			if err := address.Check(); err != nil {
				return PrinterAssignment{}, refuse(err)
			}
		}
		if err := s.reloadProfiles(ctx); err != nil {
			return PrinterAssignment{}, err
		}
		return command(s, s.add)(ctx, in)
	})

	api.Route(server, api.Op{
		ID: "removePrinter", Route: "DELETE /v1/printers", Right: Manage,
		Summary: "Take away a station's printers, or only its backup",
	}, func(ctx context.Context, in *PrinterSlot) (struct{}, error) {
		return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (struct{}, error) { return struct{}{}, s.remove(tx, *in) })
	})

	api.Route(server, api.Op{
		ID: "testPrinter", Route: "POST /v1/printers/tests", Right: Manage, Keyless: true,
		Summary: "Print a test page, and wait for what becomes of it",
	}, func(ctx context.Context, in *api.Body[PrinterSlot]) (PrinterTest, error) { return s.test(ctx, in.Body) })

	api.Route(server, api.Op{
		ID: "bindTill", Route: "PUT /v1/printers/tills", Right: Manage,
		Summary: "Give a till its own receipt printer and drawer",
	}, command(s, func(tx *journal.Tx, b TillBinding) (TillBinding, error) { return b, s.bind(tx, b) }))

	api.Route(server, api.Op{ID: "getLogo", Route: "GET /v1/logo", Right: Manage, Summary: "The logo on receipts"},
		func(context.Context, *struct{}) (Logo, error) { return s.logo.file.Load(), nil })

	api.Route(server, api.Op{ID: "putLogo", Route: "PUT /v1/logo", Right: Manage, Summary: "Replace or remove the logo on receipts"},
		func(ctx context.Context, in *api.Body[Logo]) (struct{}, error) {
			if _, err := in.Body.decode(); err != nil {
				return struct{}{}, err
			}
			return command(s, func(tx *journal.Tx, file Logo) (struct{}, error) { return struct{}{}, s.logo.save(tx, file) })(ctx, in)
		})
}

// command makes the handler of a route that runs one command on its body.
func command[B, A any](s *Spool, run func(*journal.Tx, B) (A, error)) func(context.Context, *api.Body[B]) (A, error) {
	return func(ctx context.Context, in *api.Body[B]) (A, error) {
		return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (A, error) { return run(tx, in.Body) })
	}
}

func (s *Spool) onJob(run func(*journal.Tx, int64) (PrintJob, error)) func(context.Context, *jobPath) (PrintJob, error) {
	return func(ctx context.Context, in *jobPath) (PrintJob, error) {
		return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (PrintJob, error) {
			id, err := strconv.ParseInt(in.ID, 10, 64)
			if err != nil {
				return PrintJob{}, errNoSuchJob
			}
			return run(tx, id)
		})
	}
}
