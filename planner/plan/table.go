package plan

import (
	"context"

	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// Table is one version of a stored table, as the optimiser sees it. What it
// reports is derived from the data alone, and remembered with the version.
type Table interface {
	Name() string
	Fields() []types.Field
	// Rows returns the exact number of rows.
	Rows() int64
	// Stats returns facts about a column, which rewrites may rely on. It is cheap.
	Stats(column int) source.Stats
	// Distinct estimates a column's number of distinct values. Like Sample, it
	// may read data the first time.
	Distinct(ctx context.Context, column int) (float64, error)
	// Unique reports whether it is certain that no two values of a column are
	// equal, NULLs aside. It may read the whole column the first time.
	Unique(ctx context.Context, column int) (bool, error)
	// Extreme returns a column's least or greatest value, or NULL if finding it would
	// take a scan. It may read one split the first time.
	Extreme(ctx context.Context, column int, end End) (types.Value, error)
	// Sample returns the given columns of a few thousand rows spread over the
	// table. Every call samples the same rows.
	Sample(ctx context.Context, columns []int) (*vector.Batch, error)
}

// End is one end of a column's values.
type End uint8

// The ends.
const (
	Least End = iota
	Greatest
)

// Of returns the bound at that end.
func (e End) Of(s source.Stats) types.Value {
	if e == Least {
		return s.Min
	}
	return s.Max
}
