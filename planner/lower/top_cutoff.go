package lower

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/planner/table"
	"github.com/embersql/ember/sql/types"
)

// This file decides how a top-N's threshold can spare its scan work.

// scanBelow returns the scan whose column a key is, and that column, if rows can
// be dropped there without anything but their absence showing.
func scanBelow(n plan.Node, key *expr.Expr) (*plan.Scan, *expr.Expr) {
	if key.Op != expr.Column || callsVolatile(n) {
		return nil, nil
	}
	switch n := n.(type) {
	case *plan.Scan:
		return n, key
	case *plan.Filter:
		return scanBelow(n.Input, key)
	case *plan.Project:
		if !slices.ContainsFunc(n.Columns, func(a plan.Assignment) bool { return a.Expr.MayFail() }) {
			i := slices.IndexFunc(n.Columns, func(a plan.Assignment) bool { return a.Column.ID == key.Column })
			return scanBelow(n.Input, n.Columns[i].Expr)
		}
	}
	return nil, nil
}

// endsBest reports whether a table's last split has better values than its first, as a
// log has for the latest entries. Read from that end, the cutoff soon skips the rest.
func endsBest(n *plan.Scan, key *expr.Expr, descending bool) bool {
	splits := splitsOf(n.Table)
	if len(splits) < 2 {
		return false
	}
	column := n.Ordinals[slices.IndexFunc(n.Columns, func(c plan.Column) bool { return c.ID == key.Column })]
	first, last := splits[0].Stats(column), splits[len(splits)-1].Stats(column)
	if !descending {
		first, last = last, first
	}
	return first.Bounded && last.Bounded && types.Compare(key.Type, first.Max, last.Min) <= 0
}

// repaysScouting reports whether a top-N's rows lie in a small part of a table's row groups,
// and the columns that choose them cost far less to decode than the rest.
func repaysScouting(top *plan.TopN, n *plan.Scan, key *expr.Expr) bool {
	files, ok := n.Table.(*table.Files)
	if !ok || !files.Source().Skippable || int64(len(files.Source().Splits)) < 2*(top.Skip+top.Count) {
		return false
	}
	choosing := demand{}.with(key)
	plan.Walk(top.Input, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok {
			choosing = choosing.with(filter.Condition)
		}
	})
	const textCost, leastSaving = 4, 4
	var scouted, all int
	for _, column := range n.Columns {
		cost := 1
		if column.Type.Class() == types.BytesClass && column.Type != types.Numeric {
			cost = textCost
		}
		if all += cost; choosing.columns.Has(column.ID) {
			scouted += cost
		}
	}
	return all >= leastSaving*scouted
}
