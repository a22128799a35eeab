package rewrite

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/plan"
)

// Strict reports whether e is NULL whenever one of its arguments is.
func Strict(e *expr.Expr) bool {
	return e.Op == expr.Call && !e.Func.SeesNulls || e.Op.IsOrdering() || e.Op == expr.Relabel || e.Op == expr.Not
}

// NullRejected returns columns of which a NULL keeps the condition from being true.
func NullRejected(condition *expr.Expr) expr.ColumnSet {
	var rejected expr.ColumnSet
	switch {
	case condition.Op == expr.And:
		for _, arg := range condition.Args {
			rejected.AddAll(NullRejected(arg))
		}
	case condition.Op == expr.Or:
		rejected = NullRejected(condition.Args[0])
		for _, arg := range condition.Args[1:] {
			rejected = rejected.Intersection(NullRejected(arg))
		}
	case condition.Op == expr.Not && condition.Args[0].Op == expr.IsNull:
		addStrictColumns(&rejected, condition.Args[0].Args[0])
	default:
		addStrictColumns(&rejected, condition)
	}
	return rejected
}

// NullingColumns returns columns of which a NULL makes e NULL.
func NullingColumns(e *expr.Expr) (columns expr.ColumnSet) {
	addStrictColumns(&columns, e)
	return columns
}

func addStrictColumns(set *expr.ColumnSet, e *expr.Expr) {
	switch {
	case e.Op == expr.Column:
		set.Add(e.Column)
	case e.Op == expr.In:
		addStrictColumns(set, e.Args[0])
	case Strict(e):
		for _, arg := range e.Args {
			addStrictColumns(set, arg)
		}
	}
}

// NeverNull reports whether e is known not to be NULL in any row of the inputs.
func NeverNull(e *expr.Expr, inputs ...plan.Node) bool {
	p := nullProof{steps: maxProofSteps}
	return p.expr(e, inputs...)
}

// maxProofSteps ends a proof that could follow exponentially many paths to one column.
const maxProofSteps = 2000

type nullProof struct{ steps int }

func (p *nullProof) expr(e *expr.Expr, inputs ...plan.Node) bool {
	neverNull := func(e *expr.Expr) bool { return p.expr(e, inputs...) }
	switch {
	case e.Op == expr.Column:
		return slices.ContainsFunc(inputs, func(n plan.Node) bool { return p.column(n, e.Column) })
	case e.Op == expr.Constant:
		return !e.Value.Null
	case e.Op == expr.IsNull || e.Op == expr.NotDistinct || e.Op == expr.Exists:
		return true
	case e.Op == expr.Coalesce:
		return slices.ContainsFunc(e.Args, neverNull)
	case e.Op.IsOrdering() || e.Op == expr.Relabel || e.Op == expr.In || e.Op == expr.And || e.Op == expr.Or || e.Op == expr.Not:
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !neverNull(arg) })
	default:
		return false
	}
}

// column is false for a column that n lacks.
func (p *nullProof) column(n plan.Node, id expr.ColumnID) bool {
	if p.steps--; p.steps < 0 {
		return false
	}
	switch n := n.(type) {
	case *plan.Scan:
		i := Position(n.Columns, id)
		return i >= 0 && n.Table.Stats(n.Ordinals[i]).NoNulls
	case *plan.Values:
		i := Position(n.Columns, id)
		return i >= 0 && !slices.ContainsFunc(n.Rows, func(row []*expr.Expr) bool { return !p.expr(row[i]) })
	case *plan.Filter:
		return p.column(n.Input, id) || rejects(n, n.Condition, id)
	case *plan.Project:
		a := Find(n.Columns, id)
		return a != nil && p.expr(a.Expr, n.Input)
	case *plan.Join:
		return p.join(n, id)
	case *plan.Aggregate:
		if a := Find(n.Keys, id); a != nil {
			return n.Sets == nil && p.expr(a.Expr, n.Input)
		}
		return slices.ContainsFunc(n.Calls, func(call plan.AggregateColumn) bool {
			return call.Column.ID == id && call.Func.Name == "count"
		})
	case *plan.Union:
		i := Position(n.Columns, id)
		return i >= 0 && !slices.ContainsFunc(n.Branches, func(branch plan.Node) bool {
			return !p.column(branch, branch.Output()[i].ID)
		})
	case *plan.Reuse:
		i := Position(n.Columns, id)
		return i >= 0 && p.column(n.Subplan.Root, n.Sources[i])
	case *plan.Window, *plan.Repartition, *plan.Sort, *plan.Limit, *plan.TopN, *plan.Expand:
		return p.column(*n.Inputs()[0], id)
	default:
		return false
	}
}

func (p *nullProof) join(n *plan.Join, id expr.ColumnID) bool {
	switch n.Kind {
	case plan.InnerJoin:
		return p.column(n.Left, id) || p.column(n.Right, id) || rejects(n, n.Condition, id)
	case plan.FullJoin:
		return false
	default:
		return n.Kind == plan.MarkJoin && n.Mark.ID == id || p.column(n.Left, id)
	}
}

func rejects(n plan.Node, condition *expr.Expr, id expr.ColumnID) bool {
	return condition != nil && NullRejected(condition).Has(id) && plan.OutputSet(n).Has(id)
}
