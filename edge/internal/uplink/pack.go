package uplink

import (
	"context"
	"fmt"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
)

// pageEntries is how many entries are read at once. Any of them may be a whole menu, so it is less than a batch.
const pageEntries = 64

// packer fills uploads from the journal.
type packer struct {
	journal *journal.Journal
	// data is the latest batch, or the whole of the entry that is going in parts.
	data []byte
	// large is the entry that is going in parts, if any, and partBytes is how much HQ has of it.
	large     event.Cursor
	partBytes int
}

// pack gives an upload what comes after the cursors, up to its heads. That may be nothing.
func (p *packer) pack(ctx context.Context, upload *link.Upload, confirmed link.Cursors) error {
	after, found := confirmed.Next(upload.Heads)
	if !found {
		return nil
	}
	if p.large.Epoch != after.Epoch || p.large.Seq != after.Seq+1 {
		if err := p.read(ctx, after, upload.Heads.In(after.Epoch)); err != nil {
			return err
		}
	}
	upload.After, upload.Data = after, p.data
	if len(p.data) > link.MaxDataBytes {
		start := min(max(p.partBytes, 0), len(p.data))
		upload.Part = &link.Part{Of: p.large, StartBytes: start, TotalBytes: len(p.data)}
		upload.Data = p.data[start:min(start+link.MaxDataBytes, len(p.data))]
	}
	return nil
}

// read takes as many entries as fit in one upload, or the first alone if it does not.
func (p *packer) read(ctx context.Context, after, head event.Cursor) error {
	if cap(p.data) > 2*link.MaxDataBytes {
		p.data = nil
	}
	p.data, p.large, p.partBytes = p.data[:0], event.Cursor{}, 0

	for seq := after.Seq + 1; seq <= head.Seq; seq += pageEntries {
		want := int(min(pageEntries, head.Seq-seq+1))
		entries, err := p.journal.Entries(ctx, head.Epoch, seq, want)
		if err != nil {
			return err
		}
		if len(entries) < want {
			return fmt.Errorf("the journal lacks an entry at or after %d of epoch %d; run tillbox verify", seq, head.Epoch)
		}
		for i := range entries {
			fitting := len(p.data)
			if p.data = link.AppendEntry(p.data, &entries[i]); len(p.data) <= link.MaxDataBytes {
				continue
			}
			if fitting == 0 {
				p.large = entries[i].Cursor()
			} else {
				p.data = p.data[:fitting]
			}
			return nil
		}
	}
	return nil
}
