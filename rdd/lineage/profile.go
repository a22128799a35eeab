package lineage

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/embersql/ember/storage/block"
)

// profile is what a job has measured.
type profile struct{ byNode sync.Map }

// measures are one dataset's totals in one job. Nil measures nothing.
type measures struct {
	rows, nanoseconds, peakMemory, spilled atomic.Int64
	ran                                    atomic.Bool
}

func (t *Task) measures() *measures {
	p := t.worker.job.profile
	if p == nil || t.node == nil {
		return nil
	}
	return p.of(t.node)
}

func (p *profile) of(n *node) *measures {
	m, found := p.byNode.Load(n)
	if !found {
		m, _ = p.byNode.LoadOrStore(n, &measures{})
	}
	return m.(*measures)
}

func (m *measures) addMemory(peak int64) {
	for m != nil {
		if old := m.peakMemory.Load(); peak <= old || m.peakMemory.CompareAndSwap(old, peak) {
			return
		}
	}
}

func (m *measures) addSpill(bytes int64) {
	if m != nil {
		m.spilled.Add(bytes)
	}
}

// timed is do, with the time charged to the task's dataset.
func (t *Task) timed(f func(*Task) error) error {
	if m := t.measures(); m != nil {
		defer t.worker.finishPortion(t.worker.beginPortion(m))
	}
	return t.do(f)
}

// stopwatch divides a worker's time among the fused steps that it runs.
type stopwatch struct {
	running *measures
	lap     time.Duration // since the epoch
}

// epoch lets a stopwatch read only the monotonic clock, at half the cost of time.Now.
var epoch = time.Now()

// charge gives the time since the last call to the step that was running, which
// it returns, and starts timing next.
func (s *stopwatch) charge(next *measures) (previous *measures) {
	if s.running == nil && next == nil {
		return nil
	}
	now := time.Since(epoch)
	if s.running != nil {
		s.running.nanoseconds.Add(int64(now - s.lap))
	}
	previous, s.running, s.lap = s.running, next, now
	return previous
}

// portion is one worker's part of a total. Workers that added to the total itself would contend for each chunk.
type portion struct {
	measures
	total, interrupted *measures
}

// beginPortion starts timing a portion of total.
func (s *stopwatch) beginPortion(total *measures) *portion {
	own := &portion{total: total}
	own.interrupted = s.charge(&own.measures)
	return own
}

// finishPortion adds a portion to its total, and goes back to timing what it interrupted.
func (s *stopwatch) finishPortion(own *portion) {
	s.charge(own.interrupted)
	own.total.nanoseconds.Add(own.nanoseconds.Load())
	own.total.ran.Store(true)
}

// measured counts the rows that a step emits, and times its reader meanwhile.
func measured[C any](t *Task, codec block.Codec[C], step, reader *measures, emit Emit[C]) Emit[C] {
	return func(chunk C) error {
		step.rows.Add(int64(codec.Rows(chunk)))
		defer t.worker.charge(t.worker.charge(reader))
		return emit(chunk)
	}
}
