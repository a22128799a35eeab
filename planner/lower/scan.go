package lower

import (
	"fmt"
	"math"
	"strings"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/planner/table"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/shuffle"
	"github.com/embersql/ember/storage/encoded"
	"github.com/embersql/ember/storage/source"
)

func (l *lowerer) scan(n *plan.Scan, terms []*expr.Expr, d demand) relation {
	s := &tableScan{}
	read := d.with(terms...)
	for _, f := range d.filters {
		read.columns.Add(f.column)
	}
	var layout []expr.ColumnID
	var names []string
	for i, column := range n.Columns {
		if read.columns.Has(column.ID) {
			layout, names, s.ordinals = append(layout, column.ID), append(names, column.Name), append(s.ordinals, n.Ordinals[i])
		}
	}
	s.sieve = l.newSieve(layout, terms, d)
	s.plan.Cutoff = l.cutoffs[n]
	subject := n.Table.Name() + " [" + strings.Join(names, ", ") + "]"
	switch t := n.Table.(type) {
	case *table.Files:
		s.splits, s.computed = t.Source().Splits, t.Source().Fleeting
		return relation{s.ofFiles(t, s.op("fileScan", subject)), s.output}
	case *table.Cached:
		s.splits = t.Source().Splits
		return relation{s.ofCache(t, s.op("mapPartitions", "Scan "+subject)), s.output}
	default:
		panic(fmt.Sprintf("lower: cannot scan a %T", t))
	}
}

// tableScan reads the partitions of a table, each of which is one of its splits.
type tableScan struct {
	*sieve
	splits   []source.Split
	ordinals []int
	// computed is set for a system table, which has no source files.
	computed bool
}

// statsOf returns a split's statistics, by position in the scan's layout.
func (s *tableScan) statsOf(split int) func(column int) source.Stats {
	return func(column int) source.Stats { return s.splits[split].Stats(s.ordinals[column]) }
}

// rowsOfSplit is a task's share of a split: its rows [from, to).
type rowsOfSplit struct{ from, to int64 }

var allRows = rowsOfSplit{0, math.MaxInt64}

// sharedSplits divides each split into shares of whole chunks, and about as many rows as shareRows says for it.
func (s *tableScan) sharedSplits(shareRows func(split int) int64) (spans []shuffle.Range, shares []rowsOfSplit) {
	for i, split := range s.splits {
		chunks, size := (split.Rows()+source.ChunkRows-1)/source.ChunkRows, max(shareRows(i), 1)
		n := max(1, min(chunks, (split.Rows()+size/2)/size))
		for share := range n {
			spans = append(spans, shuffle.Range{From: i, To: i + 1})
			shares = append(shares, rowsOfSplit{chunks * share / n * source.ChunkRows, chunks * (share + 1) / n * source.ChunkRows})
		}
		shares[len(shares)-1].to = allRows.to
	}
	return spans, shares
}

// ofFiles has a task for each split. Workers that would be idle share the large ones, but no
// more finely, as each decodes the dictionaries and the page that it starts in.
func (s *tableScan) ofFiles(files *table.Files, op lineage.Op) *Dataset {
	const fewestRows = 4 * source.ChunkRows
	tasks := int64(1)
	if files.Source().Skippable {
		tasks = max(1, min(int64(s.Context.Workers()), files.Rows()/fewestRows))
	}
	spans, shares := s.sharedSplits(func(int) int64 { return files.Rows() / tasks })
	return lineage.Source(s.Context, op, encoded.Codec(), len(spans), func(t *lineage.Task, emit emit) error {
		return s.fromFile(t, spans[t.Partition].From, shares[t.Partition], emit)
	})
}

// fromFile takes the chunks that start in a share.
func (s *tableScan) fromFile(t *lineage.Task, split int, share rowsOfSplit, emit emit) error {
	filters, err := resolve(t, s.filters)
	if err != nil || !s.plan.MayMatch(s.statsOf(split), filters) {
		return err
	}
	scanner, sift := s.open(t, filters, emit)
	scanner.Assume(s.statsOf(split))
	var next int64
	return s.splits[split].Scan(t.Context(), s.ordinals, func(chunk source.Chunk) error {
		first := next
		if next += int64(chunk.Len()); first < share.from || first >= share.to {
			return nil
		}
		if indexed, ok := chunk.(source.Indexed); ok && !s.plan.MayMatch(indexed.Stats, filters) {
			return nil
		}
		if !s.computed {
			t.CountSourceRows(chunk.Len())
		}
		return sift(chunk)
	})
}
