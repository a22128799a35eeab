package lower

import (
	"slices"

	"github.com/embersql/ember/exec/expand"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
)

func (l *lowerer) expand(n *plan.Expand, d demand) relation {
	var args []*expr.Expr
	for _, call := range n.Calls {
		args = append(args, call.Args...)
	}
	passed := d.of(plan.Layout(n.Input))
	in := l.withKeys(n.Input, demand{columns: d.columns.Intersection(plan.OutputSet(n.Input))}, args)
	calls, positions := make([]expand.Call, len(n.Calls)), in.keys
	for i, call := range n.Calls {
		calls[i], positions = expand.Call{Func: call.Func, Args: positions[:len(call.Args)]}, positions[len(call.Args):]
		for _, column := range call.Columns {
			calls[i].Results = append(calls[i].Results, column.Type)
		}
	}
	kept, layout := in.positions(passed), slices.Concat(passed, plan.Layout(n)[len(n.Input.Output()):])
	return relation{in.Transform(l.op("flatMap", n), func(t *lineage.Task, batches input, emit emit) error {
		e := &expand.Expander{Env: l.env(t), Calls: calls, Kept: kept, Ordinality: n.Ordinality != nil, Emit: emit}
		t.Defer(e.Close)
		return batches(e.Expand)
	}), layout}
}
