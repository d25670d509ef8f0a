package catalog

import (
	"context"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/menufile"
	"github.com/tillbox/tillbox/shared/money"
)

// Routes serves the menu.
func (c *Catalog) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "getMenu", Route: "GET /v1/menu", Right: Read, Summary: "The menu"},
		func(context.Context, *struct{}) (Listing, error) {
			currency := c.store.Currency()
			return Listing{currency, currency.Digits(), c.current.Load().listed()}, nil
		})

	api.Route(s, api.Op{ID: "changeMenu", Route: "POST /v1/menu/changes", Right: Edit, Summary: "Add, replace, remove and reorder items, all or none"},
		func(ctx context.Context, in *api.Body[menu.Change]) (menu.Change, error) {
			return journal.Do(ctx, c.journal, in, func(tx *journal.Tx) (menu.Change, error) { return c.Change(tx, in.Body) })
		})

	api.Route(s, api.Op{ID: "renameCategory", Route: "POST /v1/menu/renamings", Right: Edit, Summary: "Rename a category"},
		func(ctx context.Context, in *api.Body[Renaming]) (menu.Change, error) {
			return journal.Do(ctx, c.journal, in, func(tx *journal.Tx) (menu.Change, error) { return c.rename(tx, in.Body) })
		})

	api.Route(s, api.Op{
		ID: "importMenu", Route: "POST /v1/menu/imports", Right: Edit, MaxBodyBytes: menufile.MaxBytes,
		Summary: "Add and update items from a CSV or xlsx file, all or none",
	}, c.importFile)

	c.routeExport(s, "exportMenuCSV", "csv", "text/csv; charset=utf-8", menufile.CSV)
	c.routeExport(s, "exportMenuXLSX", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", menufile.XLSX)
}

func (c *Catalog) routeExport(s *api.Server, id, extension, mediaType string, write func(menu.Menu, money.Currency) ([]byte, error)) {
	name := "menu." + extension
	api.Download(s, api.Op{ID: id, Route: "GET /v1/" + name, Right: Edit, Summary: "The menu as a file that can be imported again"}, mediaType,
		func(context.Context, *struct{}) (api.File, error) {
			data, err := write(c.Load(), c.store.Currency())
			return api.File{Name: name, Data: data}, err
		})
}

type importInput struct {
	DryRun        bool   `query:"dry_run" doc:"List the changes, and make none."`
	RemoveMissing bool   `query:"remove_missing" doc:"Also remove the items that the file lacks."`
	Encoding      string `query:"encoding" maxLength:"40" doc:"Of a CSV file that is not UTF-8 and has no byte order mark, such as gbk."`
	RawBody       []byte `contentType:"text/csv"`
}

// importFile works the file out beside the writer, which does that again only if the menu has changed meanwhile.
func (c *Catalog) importFile(ctx context.Context, in *importInput) (none Imported, _ error) {
	file, err := menufile.Parse(in.RawBody, menufile.Options{Encoding: in.Encoding, RemoveMissing: in.RemoveMissing})
	if err != nil {
		return none, err
	}
	base, currency := c.current.Load(), c.store.Currency()
	plan, refusal := file.Plan(base.Menu, currency)
	switch {
	case in.DryRun && refusal != nil:
		return none, refusal
	case in.DryRun:
		return plan.Preview(), nil
	}
	return journal.Do(ctx, c.journal, in, func(tx *journal.Tx) (Imported, error) {
		switch {
		case c.current.Get(tx) != base || c.store.Get(tx).Currency != currency:
			return c.Import(tx, file)
		case refusal != nil:
			return none, refusal
		default:
			return plan.Summary(), c.swap(tx, plan.Next, plan.Change)
		}
	})
}
