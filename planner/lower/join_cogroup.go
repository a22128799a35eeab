package lower

import (
	"github.com/embersql/ember/exec/join"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/memory"
	"github.com/embersql/ember/storage/vector"
)

// cogroup shuffles both sides by their keys and joins each pair of partitions.
func (j *joiner) cogroup() *Dataset {
	// The build side did not fit, whatever its estimate says.
	const fewest = 128
	estimate := j.node.RightRows
	if j.node.BuildLeft {
		estimate = j.node.LeftRows
	}
	p, partitionBy := j.partitioning(max(estimate, fewest*rowsPerPartition)), lineage.Op{Name: "partitionBy"}
	probe, build := shuffleBy(j.probe.Dataset, partitionBy, p, j.probe.keys), shuffleBy(j.build.Dataset, partitionBy, p, j.build.keys)
	spec := j.buildSpec
	spec.Filtered = make([]bool, len(spec.Keys))
	return lineage.Zip(probe, build, j.op("cogroup", j.node), probe.Codec(), func(t *lineage.Task, probe, build input, emit emit) error {
		b := &blockJoin{joiner: j, task: t, buildSpec: &spec, probe: probe, emit: emit, held: t.Reserve()}
		if err := build(b.add); err != nil {
			return err
		}
		return b.joinBlock(true)
	})
}

// blockJoin joins one pair of partitions. If the build side's does not fit, as
// when one key has most of the rows, it is taken a block at a time, and the probe
// side's is read once for each.
type blockJoin struct {
	*joiner
	task      *lineage.Task
	buildSpec *join.BuildSpec
	probe     input
	emit      emit
	held      *memory.Reservation

	block []*vector.Batch
	rows  int
	bytes int64
	// matched has, for each batch of the probe side, its matches in earlier blocks.
	matched []vector.Bitmap
}

func (b *blockJoin) add(batch *vector.Batch) error {
	batch = batch.Clone()
	b.block, b.rows, b.bytes = append(b.block, batch), b.rows+batch.Len, b.bytes+batch.Size()
	if b.rows < join.MaxRows && b.bytes < join.MaxBytes && b.held.TryResize(b.buildSpec.BuildSize(b.bytes, b.rows)) {
		return nil
	}
	return b.joinBlock(false)
}

func (b *blockJoin) joinBlock(last bool) error {
	table, err := join.Build(b.buildSpec, b.block, workersOf(b.task))
	if err != nil {
		return err
	}
	b.block, b.rows, b.bytes = nil, 0, 0
	p := join.NewProber(b.env(b.task), &b.spec, table)
	defer p.Close()
	next := 0
	err = b.probe(func(in *vector.Batch) error {
		matched, err := p.Match(in, b.emit)
		if err != nil || b.spec.Probe == join.None {
			return err
		}
		if next++; next <= len(b.matched) {
			b.matched[next-1].Or(matched)
			matched = b.matched[next-1]
		} else if !last {
			b.matched = append(b.matched, matched.Clone(nil))
		}
		if !last {
			return nil
		}
		return p.EmitProbe(in, matched, b.emit)
	})
	if err != nil || b.spec.Build == join.None {
		return err
	}
	table.CompleteMatches(&b.spec, p.BuildMatches)
	return p.EmitBuild(p.BuildMatches, 0, table.Rows.Len, b.emit)
}
