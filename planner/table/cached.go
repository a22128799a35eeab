package table

import (
	"slices"

	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
)

// Cached is a table in its fast form, whose rows are read from a dataset.
type Cached struct {
	// Files describes the rows, with a split for each partition of Data.
	*Files
	Data  *lineage.Dataset[Zone]
	parts []*Part
}

// Cache returns the table of some parts. Unless they are all Computed, its
// statistics are guesses, and a plan that reads it may be shown but not run.
func Cache(c *lineage.Context, name, version string, fields []types.Field, parts []*Part) *Cached {
	snapshot := &source.Table{Fields: fields, Version: version}
	datasets := make([]*lineage.Dataset[Zone], len(parts))
	for i, part := range parts {
		snapshot.Splits, datasets[i] = part.appendSplits(snapshot.Splits), part.Data
	}
	op := lineage.Op{Name: "persist", Detail: func() string { return name }}
	files := New(name, snapshot)
	files.cached = true
	return &Cached{Files: files, Data: lineage.Assemble(c, op, zoneCodec{}, datasets), parts: parts}
}

// InMemory reports whether every partition is held in memory just now.
func (t *Cached) InMemory() bool {
	return !slices.ContainsFunc(t.parts, func(part *Part) bool { return !part.Data.InMemory() })
}

// Piece is a table of some of another's rows. Its version changes only when they do.
type Piece struct {
	plan.Table
	Version string
	// Split is set if the piece is read straight from a file.
	Split source.Split
}

// Pieces divides the table by split.
func (t *Files) Pieces() []Piece {
	pieces := make([]Piece, len(t.source.Splits))
	for i, split := range t.source.Splits {
		snapshot := &source.Table{Fields: t.source.Fields, Splits: t.source.Splits[i : i+1], Version: split.ID()}
		pieces[i] = Piece{New(t.name, snapshot), snapshot.Version, split}
	}
	return pieces
}

// Pieces divides the table by part.
func (t *Cached) Pieces() []Piece {
	if len(t.parts) <= 1 {
		return []Piece{{Table: t, Version: t.source.Version}}
	}
	pieces := make([]Piece, len(t.parts))
	for i, part := range t.parts {
		pieces[i] = Piece{Table: Cache(t.Data.Context(), t.name, part.ID, t.Fields(), t.parts[i:i+1]), Version: part.ID}
	}
	return pieces
}
