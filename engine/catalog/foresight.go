package catalog

import (
	"context"
	"sync/atomic"

	"github.com/embersql/ember/storage/files"
)

// Foresight is a listing of the PATHs that another core makes while a statement is parsed.
type Foresight struct {
	// claimed is set by whichever core comes first, so the statement never waits for a thread to wake.
	claimed atomic.Bool
	done    chan struct{}
	listed  []files.Table
	err     error
}

// Foresee offers aside the listing for a statement that has just arrived. It returns
// nil if the session's last statement needed none.
func (s *Session) Foresee(ctx context.Context, aside func(work func())) *Foresight {
	if !s.listedPaths.Swap(false) {
		return nil
	}
	f := &Foresight{done: make(chan struct{})}
	aside(func() {
		if !f.claimed.Swap(true) {
			f.listed, f.err = s.catalog.config.Files.Tables(ctx)
			close(f.done)
		}
	})
	return f
}

// Expect gives a scope the foresight, or nil, that was begun for its statement.
func (s *Scope) Expect(f *Foresight) { s.binding.foresight.Store(f) }

// tables returns the listing, and makes it if no one has begun to.
func (f *Foresight) tables(ctx context.Context, paths *files.Catalog) ([]files.Table, error) {
	if f == nil || !f.claimed.Swap(true) {
		return paths.Tables(ctx)
	}
	select {
	case <-f.done:
		return f.listed, f.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
