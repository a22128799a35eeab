package lineage

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/embersql/ember/storage/memory"
)

// gatherBytes bounds the chunks that wait for their turn in one Gather.
const gatherBytes = 4 << 20

// Gather returns d as one partition, in order. Unlike Coalesce it computes d's
// partitions in parallel, a bounded amount ahead of its reader, and cancels them
// if the reader stops. Unlike a shuffle it keeps nothing.
func (d *Dataset[C]) Gather(op Op) *Dataset[C] { return d.gathered(op, d.gather) }

// GatherAll is Gather for a reader that wants every chunk, of which there are few. The
// reader's own worker computes its share of them first, so no goroutine waits for another.
func (d *Dataset[C]) GatherAll(op Op) *Dataset[C] {
	return d.gathered(op, func(t *Task, o outline, emit Emit[C]) error {
		held := t.Reserve()
		partitions, err := collect(t, d, o, held.TryResize)
		if errors.Is(err, memory.ErrExhausted) {
			held.Release()
			return d.gather(t, o, emit)
		}
		for _, chunk := range slices.Concat(partitions...) {
			if err == nil {
				err = emit(chunk)
			}
		}
		return err
	})
}

func (d *Dataset[C]) gathered(op Op, gather func(*Task, outline, Emit[C]) error) *Dataset[C] {
	o := newOrigin(op, fixed(1), &d.node)
	o.gathers = func() bool { return d.Partitions() != 1 }
	return newDataset(d.context, d.codec, o, func(t *Task, emit Emit[C]) error {
		if !o.gathers() {
			return d.read(t, 0, emit)
		}
		return gather(t, producing(t.node), emit)
	})
}

func (d *Dataset[C]) gather(t *Task, o outline, emit Emit[C]) (err error) {
	n := d.Partitions()
	q := &queue[C]{lanes: make([]lane[C], n), reservation: t.Reserve(), limit: min(gatherBytes, d.context.Budget().Limit()/64)}
	q.changed.L = &q.mu
	s := t.beginStage(o, n)
	producers := newCrew(t, n, func(t *Task) error {
		err := s.runTask(t, t.Partition, func(t *Task) error {
			return d.readOnce(t, func(chunk C) error {
				chunk = d.codec.Retain(chunk)
				return q.push(t, chunk, d.codec.Size(chunk, nil))
			})
		})
		if err == nil {
			q.closeLane(t.Partition)
		}
		return err
	})
	defer context.AfterFunc(producers.ctx, q.wake)()
	defer func() {
		producers.cancel(new(stopError))
		_ = producers.finish() // drain has reported any failure that matters
		s.record.end(t, err)
	}()
	producers.hire(min(n, t.Workers()))
	return q.drain(producers.ctx, t, emit)
}

// queue puts the chunks of partitions in order.
type queue[C any] struct {
	limit int64

	mu          sync.Mutex
	changed     sync.Cond
	lanes       []lane[C]
	head        int // the lane being read
	bytes       int64
	reservation *memory.Reservation
	readerWaits bool
}

type lane[C any] struct {
	chunks []C
	bytes  int64
	closed bool
}

func (q *queue[C]) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.changed.Broadcast()
}

func (q *queue[C]) push(t *Task, chunk C, size int64) error {
	q.mu.Lock()
	l := &q.lanes[t.Partition]
	l.chunks, l.bytes, q.bytes = append(l.chunks, chunk), l.bytes+size, q.bytes+size
	fits := q.reservation.TryResize(q.bytes)
	awaited := q.readerWaits && q.head == t.Partition
	if awaited {
		q.changed.Broadcast()
	}
	// The lane being read waits only for its own chunks, so it always advances.
	for (q.bytes > q.limit || !fits) && len(l.chunks) > 0 && t.ctx.Err() == nil {
		t.worker.release()
		q.changed.Wait()
	}
	q.mu.Unlock()
	if awaited {
		runtime.Gosched() // with every core busy, the reader would wait for a preemption
	}
	return t.resume()
}

func (q *queue[C]) closeLane(i int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lanes[i].closed = true
	if q.head == i {
		q.changed.Broadcast()
	}
}

func (q *queue[C]) drain(producers context.Context, t *Task, emit Emit[C]) error {
	for {
		chunks, err := q.take(producers, t)
		if chunks == nil {
			return err
		}
		for _, chunk := range chunks {
			if err := emit(chunk); err != nil {
				return err
			}
		}
	}
}

// take returns the next chunks in order, or none at the end.
func (q *queue[C]) take(producers context.Context, t *Task) ([]C, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.head < len(q.lanes) {
		switch l := &q.lanes[q.head]; {
		case len(l.chunks) > 0:
			chunks := l.chunks
			q.bytes -= l.bytes
			l.chunks, l.bytes = nil, 0
			q.changed.Broadcast()
			if !t.worker.holding {
				t.worker.overdraw() // waiting for the producers' slots would delay an early stop
			}
			return chunks, nil
		case l.closed:
			q.head++
		case producers.Err() != nil:
			return nil, context.Cause(producers)
		default:
			t.worker.release()
			q.readerWaits = true
			q.changed.Wait()
			q.readerWaits = false
		}
	}
	return nil, nil
}
