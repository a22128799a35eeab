// Package table gives the planner a stored table: what is known of its data, and
// the form that data takes in a cache.
package table

import (
	"sync"

	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
)

// Files is one version of a table whose rows are read from splits. It implements
// plan.Table, remembers what it learns of the data, and is safe for concurrent use.
type Files struct {
	name    string
	source  *source.Table
	rows    int64
	columns []column
	// cached means that reading a column decodes no file.
	cached bool
}

// column is what has been learnt of a column so far.
type column struct {
	stats func() source.Stats

	mu      sync.Mutex
	profile *profile
	unique  *bool
	// extremes, by plan.End, are nil until they have been looked for.
	extremes [2]*types.Value
}

// New returns the table of a snapshot. It reads nothing.
func New(name string, snapshot *source.Table) *Files {
	t := &Files{name: name, source: snapshot, columns: make([]column, len(snapshot.Fields))}
	for _, split := range snapshot.Splits {
		t.rows += split.Rows()
	}
	for i := range t.columns {
		t.columns[i].stats = sync.OnceValue(func() source.Stats { return mergeStats(snapshot, i) })
	}
	return t
}

// Name implements plan.Table.
func (t *Files) Name() string { return t.name }

// Fields implements plan.Table.
func (t *Files) Fields() []types.Field { return t.source.Fields }

// Rows implements plan.Table.
func (t *Files) Rows() int64 { return t.rows }

// Stats implements plan.Table.
func (t *Files) Stats(column int) source.Stats { return t.columns[column].stats() }

// Source returns the snapshot.
func (t *Files) Source() *source.Table { return t.source }

func mergeStats(snapshot *source.Table, column int) (all source.Stats) {
	t, first := snapshot.Fields[column].Type, true
	for _, split := range snapshot.Splits {
		switch s := split.Stats(column); {
		case split.Rows() == 0:
		case first:
			all, first = s, false
		default:
			all = widen(t, all, s)
		}
	}
	return all
}
