package lower

import (
	"errors"
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/join"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/memory"
	"github.com/embersql/ember/storage/vector"
)

// joiner holds what the two ways of running a join have in common.
type joiner struct {
	*lowerer
	node         *plan.Join
	probe, build keyed
	buildSpec    join.BuildSpec
	spec         join.Spec
}

// join broadcasts the build side. If that turns out not to fit, both sides are
// shuffled instead.
func (l *lowerer) join(n *plan.Join, d demand) relation {
	j := &joiner{lowerer: l, node: n, spec: resultOf(n, d)}
	probeDemand, buildDemand, above := d.across(n)
	probeNode, buildNode := n.Left, n.Right
	var probeKeys, buildKeys []*expr.Expr
	for _, key := range n.Keys {
		probeKeys, buildKeys = append(probeKeys, key.Left), append(buildKeys, key.Right)
		j.buildSpec.NullsMatch = append(j.buildSpec.NullsMatch, key.NullsMatch)
	}
	probeSought, buildSought := soughtBy(n)
	if n.BuildLeft {
		probeSought, buildSought = buildSought, probeSought
		probeNode, buildNode, probeKeys, buildKeys = buildNode, probeNode, buildKeys, probeKeys
		probeDemand, buildDemand, j.spec.Probe, j.spec.Build = buildDemand, probeDemand, j.spec.Build, j.spec.Probe
	}
	buildKeys = buildSought.appendTo(buildKeys)
	j.build = l.withKeys(buildNode, buildDemand, buildKeys)
	j.buildSpec.Interval, j.buildSpec.Alternatives = buildSought.takeFrom(&j.build)
	j.buildSpec.Types, j.buildSpec.Keys = j.build.types, j.build.keys
	j.thinBuild()
	dropsUnmatched := j.spec.Probe == join.None || j.spec.Probe == join.Matched
	for i, key := range probeKeys {
		_, passed := passedColumn(key)
		j.buildSpec.Filtered = append(j.buildSpec.Filtered, passed && dropsUnmatched && !n.Keys[i].NullsMatch && fastpath.JoinFilters.On())
	}
	j.buildSpec.ProbeRows = min(streamedRows(probeNode), l.Context.Budget().Limit()/64)
	table := j.reusedBroadcast(buildNode, buildDemand, buildKeys, j.broadcast())
	for i, key := range probeKeys {
		if column, _ := passedColumn(key); j.buildSpec.Filtered[i] {
			probeDemand.filters = append(probeDemand.filters, joinFilter{column: column, table: table, key: i})
		}
	}
	j.probe = l.withKeys(probeNode, probeDemand, probeSought.appendTo(probeKeys))
	j.spec.Interval, j.spec.Alternatives = probeSought.takeFrom(&j.probe)
	j.spec.Keys, j.spec.ProbeLayout, j.spec.BuildLayout = j.probe.keys, j.probe.layout, j.build.layout
	if n.Condition != nil {
		j.spec.Condition = eval.NewPool(func(env *function.Env) *eval.Filter {
			return eval.NewFilter(env, n.Condition, slices.Concat(j.probe.layout, j.build.layout))
		})
	}

	expected := j.againstBroadcast(table)
	needs := lineage.Op{Needs: []lineage.Dependency{table, j.probe.Dataset}}
	chosen := lineage.Adaptive(needs, expected, func(t *lineage.Task) (*Dataset, error) {
		_, err := table.Value(t)
		if errors.Is(err, memory.ErrExhausted) {
			return j.cogroup(), nil
		}
		return expected, err
	})
	return l.filter(relation{chosen, j.spec.Output}, nil, above)
}

// thinBuild drops repeated keys from a large build side whose rows are neither returned nor tested.
func (j *joiner) thinBuild() {
	const fewestRows = 16 << 10
	searches := !j.spec.Pairs && j.spec.Build == join.None && j.node.Condition == nil && len(j.node.Keys) > 0
	if j.buildSpec.Thinned = searches && j.node.RightRows >= fewestRows && fastpath.ThinnedBuild.On(); !j.buildSpec.Thinned {
		return
	}
	j.build.Dataset = j.build.Transform(lineage.Op{}, func(t *lineage.Task, batches input, emit emit) error {
		runs, a := join.NewRuns(j.env(t), &j.buildSpec), arena(t)
		return batches(func(b *vector.Batch) error {
			a.Reset()
			ends, err := runs.Ends(a, b)
			if err != nil {
				return err
			}
			return emit(ends)
		})
	})
}

// streamedRows returns the rows of the table at the end of a chain of probe sides.
func streamedRows(n plan.Node) int64 {
	switch n := n.(type) {
	case *plan.Scan:
		return n.Table.Rows()
	case *plan.Join:
		if n.BuildLeft {
			return streamedRows(n.Right)
		}
	}
	if inputs := n.Inputs(); len(inputs) > 0 {
		return streamedRows(*inputs[0])
	}
	return 0
}

// resultOf says what a join returns, with its left side as the probe side.
func resultOf(n *plan.Join, d demand) join.Spec {
	spec := map[plan.JoinKind]join.Spec{
		plan.InnerJoin: {Pairs: true},
		plan.LeftJoin:  {Pairs: true, Probe: join.Unmatched},
		plan.FullJoin:  {Pairs: true, Probe: join.Unmatched, Build: join.Unmatched},
		plan.SemiJoin:  {Probe: join.Matched},
		plan.AntiJoin:  {Probe: join.Unmatched},
		plan.MarkJoin:  {Probe: join.Marked},
	}[n.Kind]
	for _, column := range n.Output() {
		if d.columns.Has(column.ID) {
			spec.Output, spec.OutputTypes = append(spec.Output, column.ID), append(spec.OutputTypes, column.Type)
		}
	}
	return spec
}

func workersOf(t *lineage.Task) keys.Parallel {
	return func(n int, work func(int, keys.Parallel) error) error {
		if n == 0 {
			return t.Yield()
		}
		return t.Parallel(n, func(t *lineage.Task, i int) error { return work(i, workersOf(t)) })
	}
}

func (j *joiner) prober(t *lineage.Task, spec *join.Spec, table *join.Table) *join.Prober {
	p := join.NewProber(j.env(t), spec, table)
	t.Defer(p.Close)
	return p
}
