package spool

import (
	"context"
	"strconv"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/api"
)

// Routes serves the printers' state, the printouts, and what staff can do about a job.
func (s *Spool) Routes(server *api.Server) {
	api.Route(server, api.Op{
		ID: "listPrinters", Route: "GET /v1/printers", Right: Watch,
		Summary: "Each printer's state, and the tickets that may not have printed",
	}, func(ctx context.Context, _ *struct{}) (Printers, error) { return s.status(ctx) })

	api.Route(server, api.Op{
		ID: "listPrintouts", Route: "GET /v1/printouts", Right: Watch,
		Summary: "What the on-screen printers printed last",
	}, func(ctx context.Context, _ *struct{}) (Printouts, error) { return s.printouts(ctx) })

	api.Route(server, api.Op{
		ID: "reprintJob", Route: "POST /v1/print-jobs/{id}/reprint", Right: Reprint,
		Summary: "Print a ticket again, marked as a copy",
	}, s.onJob(s.reprint))

	api.Route(server, api.Op{
		ID: "dismissJob", Route: "POST /v1/print-jobs/{id}/dismiss", Right: Reprint,
		Summary: "Take a ticket off the list without printing it",
	}, s.onJob(s.dismiss))
}

type jobPath struct {
	ID string `path:"id"`
}

func (s *Spool) onJob(command func(*journal.Tx, int64) (PrintJob, error)) func(context.Context, *jobPath) (PrintJob, error) {
	return func(ctx context.Context, in *jobPath) (PrintJob, error) {
		return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (PrintJob, error) {
			id, err := strconv.ParseInt(in.ID, 10, 64)
			if err != nil {
				return PrintJob{}, errNoSuchJob
			}
			return command(tx, id)
		})
	}
}
