package lower

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

func (l *lowerer) projectNode(n *plan.Project, d demand) relation {
	var exprs []*expr.Expr
	var layout []expr.ColumnID
	for _, a := range n.Columns {
		if d.columns.Has(a.Column.ID) || a.Expr.Volatile() {
			exprs, layout = append(exprs, a.Expr), append(layout, a.Column.ID)
		}
	}
	below, above := d.through(n.Columns, slices.ContainsFunc(exprs, (*expr.Expr).Volatile))
	return l.filter(relation{l.compute(l.node(n.Input, below.with(exprs...)), exprs), layout}, nil, above)
}

// compute returns a dataset with a column for each expression.
func (l *lowerer) compute(in relation, exprs []*expr.Expr) *Dataset {
	var references []expr.ColumnID
	for _, e := range exprs {
		if e.Op == expr.Column {
			references = append(references, e.Column)
		}
	}
	if len(references) == len(exprs) {
		return l.arrange(in, references).Dataset
	}
	op := lineage.Op{Name: "mapPartitions", Detail: func() string { return "Project " + expr.FormatAll(exprs, l.name) }}
	return in.Transform(op, l.projecting(exprs, in.layout))
}

// arrange returns some of a relation's columns. It is no step of its own in EXPLAIN.
func (l *lowerer) arrange(in relation, layout []expr.ColumnID) relation {
	if slices.Equal(in.layout, layout) {
		return in
	}
	positions := in.positions(layout)
	return relation{in.Transform(lineage.Op{}, func(_ *lineage.Task, batches input, emit emit) error {
		return batches(func(b *vector.Batch) error { return emit(b.Project(positions)) })
	}), layout}
}

// keyed is a relation whose key expressions are columns.
type keyed struct {
	relation
	types []types.Type
	keys  []int
}

// withKeys lowers a node to the demanded columns and those that some keys need.
// A computed key's column has ID 0.
func (l *lowerer) withKeys(n plan.Node, d demand, keys []*expr.Expr) keyed {
	var exprs []*expr.Expr
	for _, column := range n.Output() {
		if d.columns.Has(column.ID) {
			exprs = append(exprs, column.Ref())
		}
	}
	var out keyed
	for _, key := range keys {
		position := slices.IndexFunc(exprs, func(e *expr.Expr) bool { return e.Op == expr.Column && expr.Same(e, key) })
		if position < 0 {
			position, exprs = len(exprs), append(exprs, key)
		}
		out.keys = append(out.keys, position)
	}
	out.layout, out.types = make([]expr.ColumnID, len(exprs)), expr.Types(exprs)
	for i, e := range exprs {
		if e.Op == expr.Column {
			out.layout[i] = e.Column
		}
	}
	out.Dataset = l.compute(l.node(n, demand{filters: d.filters}.with(exprs...)), exprs)
	return out
}
