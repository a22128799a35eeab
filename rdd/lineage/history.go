package lineage

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// The history keeps the latest jobs, and the first stages, operators and tasks of each.
const (
	keptJobs        = 1000
	keptStages      = 100
	keptTasksPerJob = 250
	keptOperators   = 200
	keptLabelBytes  = 10_000
	keptTitleBytes  = 300
)

// Status is the state of a job, stage or task.
type Status string

// The states. A stage is skipped when its output exists already.
const (
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	Skipped   Status = "skipped"
)

// JobRecord is what the history knows of a job.
type JobRecord struct {
	ID         int64
	Label      string
	User       string
	Status     Status
	Error      string
	Started    time.Time
	Duration   time.Duration
	SourceRows int64
	Stages     []StageRecord
	// Cancel is that of the job's options while the job runs, and then nil.
	Cancel func()
}

// Inputs returns the IDs of the stages whose output a stage reads.
func (j *JobRecord) Inputs(reader *StageRecord) (ids []int) {
	for _, s := range j.Stages {
		if slices.ContainsFunc(s.links.writes, func(id int64) bool { return slices.Contains(reader.links.reads, id) }) {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// Work is what some tasks read and wrote.
type Work struct{ SourceRows, ShuffleReadBytes, ShuffleWriteBytes, SpillBytes int64 }

func (w *Work) add(more Work) {
	w.SourceRows += more.SourceRows
	w.ShuffleReadBytes += more.ShuffleReadBytes
	w.ShuffleWriteBytes += more.ShuffleWriteBytes
	w.SpillBytes += more.SpillBytes
}

// StageRecord is what the history knows of a stage. IDs count within a job.
type StageRecord struct {
	ID                    int
	Name                  string
	Status                Status
	Started               time.Time
	Duration              time.Duration
	Partitions, Completed int
	Work
	Tasks []TaskRecord
	// Operators has each step before its inputs.
	Operators []Operator

	links links
}

// TaskRecord is what the history knows of one finished attempt at a task.
type TaskRecord struct {
	Partition, Attempt, Executor int
	Status                       Status
	Started                      time.Time
	Duration                     time.Duration
	Work
	// Updates is what the task added to named accumulators.
	Updates []Update
}

// ExecutorRecord is the total of all the listed tasks that an executor has run.
type ExecutorRecord struct {
	Tasks    int64
	Duration time.Duration
	Work
}

type history struct {
	mu        sync.Mutex
	last      int64
	jobs      []*jobRecord
	executors []ExecutorRecord
}

type jobRecord struct {
	sourceRows *atomic.Int64 // until the job ends

	mu sync.Mutex
	JobRecord
	stages                   []*stageRecord
	keptTasks, keptOperators int
}

type stageRecord struct {
	job *jobRecord // whose lock guards the rest
	StageRecord
}

// Jobs returns the latest jobs, oldest first.
func (c *Context) Jobs() []JobRecord {
	c.history.mu.Lock()
	jobs := slices.Clone(c.history.jobs)
	c.history.mu.Unlock()
	records := make([]JobRecord, len(jobs))
	for i, job := range jobs {
		records[i] = job.snapshot()
	}
	return records
}

// Totals returns what an executor has done since the context began.
func (c *Context) Totals(executor int) ExecutorRecord {
	c.history.mu.Lock()
	defer c.history.mu.Unlock()
	return c.history.executors[executor]
}

// Record returns the job's history so far.
func (j *Job) Record() JobRecord { return j.record.snapshot() }

func abridge(text string, bytes int) string {
	if len(text) <= bytes {
		return strings.Clone(text) // it may be part of a long script
	}
	return strings.ToValidUTF8(text[:bytes], "") + "..."
}

func (h *history) begin(job *jobRecord, options JobOptions) {
	label := abridge(options.Label, keptLabelBytes)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last++
	job.JobRecord = JobRecord{ID: h.last, Label: label, User: options.User, Status: Running, Started: time.Now(), Cancel: options.Cancel}
	if len(h.jobs) == keptJobs {
		// The oldest that has ended goes, so that a long job can still be watched and cancelled.
		oldest := max(0, slices.IndexFunc(h.jobs, (*jobRecord).hasEnded))
		copy(h.jobs[1:], h.jobs[:oldest])
		h.jobs[0] = nil
		h.jobs = h.jobs[1:]
	}
	h.jobs = append(h.jobs, job)
}

func (h *history) addTask(task TaskRecord) {
	h.mu.Lock()
	defer h.mu.Unlock()
	total := &h.executors[task.Executor]
	total.Tasks++
	total.Duration += task.Duration
	total.add(task.Work)
}

func (r *jobRecord) hasEnded() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Status != Running
}

func (r *jobRecord) end(status Status, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Status == Running { // an unlisted job has no status
		r.SourceRows = r.sourceRows.Swap(0)
	}
	r.Status, r.Duration, r.Cancel = status, time.Since(r.Started), nil
	if err != nil {
		r.Error = err.Error()
	}
}

func (r *jobRecord) snapshot() JobRecord {
	r.mu.Lock()
	defer r.mu.Unlock()
	job := r.JobRecord
	if job.Status == Running {
		job.SourceRows, job.Duration = r.sourceRows.Load(), time.Since(job.Started)
	}
	for _, s := range r.stages {
		stage := s.StageRecord
		stage.Tasks = slices.Clip(stage.Tasks)
		if stage.Status == Running {
			stage.Duration = time.Since(stage.Started)
		}
		job.Stages = append(job.Stages, stage)
	}
	return job
}

// skipStage records that the job found n's output ready.
func (j *Job) skipStage(n *node, partitions int) {
	j.addStage(outline{name: n.origin.Load().Name, product: n}, partitions, Skipped)
}

func (j *Job) addStage(o outline, partitions int, status Status) *stageRecord {
	r := j.record
	s := &stageRecord{r, StageRecord{Name: o.name, Status: status, Started: time.Now(), Partitions: partitions}}
	r.mu.Lock()
	isKept, room := len(r.stages) < keptStages, keptOperators-r.keptOperators
	r.mu.Unlock()
	if isKept && j.profile != nil { // without the lock, which the job's other stages need meanwhile
		steps := survey{profile: j.profile, room: room, seen: map[*node]bool{}}
		steps.stage(o)
		s.Operators, s.links = steps.operators, steps.links
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.ID = len(r.stages); s.ID < keptStages {
		r.stages, r.keptOperators = append(r.stages, s), r.keptOperators+len(s.Operators)
	}
	return s
}

func (s *stageRecord) end(t *Task, err error) {
	s.job.mu.Lock()
	defer s.job.mu.Unlock()
	s.Status, s.Duration = t.status(err), time.Since(s.Started)
}

func (s *stageRecord) addTask(t *Task, attempt int, started time.Time, err error) {
	task := TaskRecord{
		Partition: t.Partition, Attempt: attempt, Executor: t.attempt.executor % len(t.worker.job.context.executors),
		Status: t.status(err), Started: started, Duration: time.Since(started),
		Work: t.attempt.Work, Updates: t.attempt.committed,
	}
	if job := t.worker.job; job.ID() != 0 {
		job.context.history.addTask(task)
	}
	s.job.mu.Lock()
	defer s.job.mu.Unlock()
	if task.Status == Succeeded {
		s.Completed++
	}
	s.add(task.Work)
	if s.job.keptTasks < keptTasksPerJob {
		s.job.keptTasks++
		s.Tasks = append(s.Tasks, task)
	}
}

func (t *Task) status(err error) Status {
	if err != nil && t.stopped(err) {
		return Succeeded
	}
	return statusOf(t.ctx, err)
}

func statusOf(ctx context.Context, err error) Status {
	switch {
	case err == nil:
		return Succeeded
	case ctx.Err() != nil:
		return Cancelled
	}
	return Failed
}
