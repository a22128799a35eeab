package lower

import (
	"slices"

	"github.com/embersql/ember/exec/join"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/memory"
	"github.com/embersql/ember/storage/vector"
)

type broadcastTable = lineage.Broadcast[*join.Table]

func (j *joiner) broadcast() *broadcastTable {
	limit := min(j.Context.Budget().Limit()/4, join.MaxBytes)
	return lineage.NewBroadcast(j.build.Dataset, lineage.Op{Name: "broadcast"}, limit,
		func(t *lineage.Task, partitions [][]*vector.Batch, held *memory.Reservation) (*join.Table, error) {
			batches, rows := slices.Concat(partitions...), 0
			for _, b := range batches {
				rows += b.Len
			}
			if rows > join.MaxRows || !held.TryResize(j.buildSpec.BuildSize(held.Size(), rows)) {
				return nil, memory.ErrExhausted
			}
			table, err := join.Build(&j.buildSpec, batches, workersOf(t))
			if err != nil {
				return nil, err
			}
			return table, held.Resize(table.Size())
		})
}

// againstBroadcast streams the probe side past the table. Rows of the build side
// itself can be told only when all of it has passed, so they come from a stage of
// their own; that keeps every partition a function of its lineage alone.
func (j *joiner) againstBroadcast(table *broadcastTable) *Dataset {
	streamed := j.spec
	streamed.Build = join.None
	probe := j.probe.Dataset
	if j.spec.Build != join.None && j.spec.Pairs {
		probe = share(j.probe.relation, "probe side").Dataset
	}
	probed := probe.Transform(j.op("mapPartitions", j.node, table), func(t *lineage.Task, batches input, emit emit) error {
		built, err := table.Value(t)
		if err != nil || built.Rows.Len == 0 && (streamed.Probe == join.None || streamed.Probe == join.Matched) {
			return err
		}
		p := j.prober(t, &streamed, built)
		return batches(func(b *vector.Batch) error { return p.Probe(b, emit) })
	})
	switch {
	case j.spec.Build == join.None:
		return probed
	case !j.spec.Pairs:
		return j.buildRows(table, probe)
	default:
		return lineage.Union(lineage.Op{Name: "union"}, probed, j.buildRows(table, probe))
	}
}

func (j *joiner) buildRows(table *broadcastTable, probe *Dataset) *Dataset {
	matches, partitions := j.buildMatches(table, probe), j.Context.Workers()
	op := j.op("mapPartitions", j.node, table, matches)
	return lineage.Source(j.Context, op, probe.Codec(), partitions, func(t *lineage.Task, emit emit) error {
		built, err := table.Value(t)
		if err != nil {
			return err
		}
		matched, err := matches.Value(t)
		if err != nil {
			return err
		}
		start := func(partition int) int { return min(len(matched)*partition/partitions*64, built.Rows.Len) }
		return j.prober(t, &j.spec, built).EmitBuild(matched, start(t.Partition), start(t.Partition+1), emit)
	})
}

// buildMatches finds the build rows that have a match. Each task's bitmap travels
// as a column of its words.
func (j *joiner) buildMatches(table *broadcastTable, probe *Dataset) *lineage.Broadcast[vector.Bitmap] {
	marking := j.spec
	marking.Pairs, marking.Probe = false, join.None
	op := lineage.Op{Name: "mapPartitions", Detail: func() string { return "Find matched rows" }, Needs: []lineage.Dependency{table}}
	runs := probe.Deal(lineage.Op{Name: "coalesce"}, j.Context.Workers())
	bitmaps := runs.Transform(op, func(t *lineage.Task, batches input, emit emit) error {
		built, err := table.Value(t)
		if err != nil || built.Rows.Len == 0 {
			return err
		}
		p := j.prober(t, &marking, built)
		if err := batches(func(b *vector.Batch) error { return p.Probe(b, nil) }); err != nil {
			return err
		}
		words := vector.FromInts(nil, types.Int8, vector.Cast[int64](p.BuildMatches))
		return emit(vector.Owned(words.Len, []*vector.Vector{words}))
	})
	return lineage.NewBroadcast(bitmaps, lineage.Op{Name: "broadcast"}, 0,
		func(t *lineage.Task, partitions [][]*vector.Batch, _ *memory.Reservation) (vector.Bitmap, error) {
			built, err := table.Value(t)
			if err != nil {
				return nil, err
			}
			matched := vector.NewBitmap(nil, built.Rows.Len)
			for _, b := range slices.Concat(partitions...) {
				matched.Or(vector.Cast[uint64](vector.Ints[int64](nil, b.Columns[0])))
			}
			built.CompleteMatches(&marking, matched)
			return matched, nil
		})
}
