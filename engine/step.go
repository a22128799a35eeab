package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/embersql/ember/engine/activity"
	"github.com/embersql/ember/engine/command"
	"github.com/embersql/ember/engine/pgcatalog"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/sqlerr"
)

// execution is a statement's Call, and the means to end it.
type execution struct {
	*command.Call
	cancel context.CancelCauseFunc
}

// newExecution starts a transaction if there is none.
func (s *Session) newExecution(text string) execution {
	tx := s.begin()
	if s.received.IsZero() {
		s.received = time.Now()
	}
	call := &command.Call{Session: s.shared, Settings: s.Settings(), Text: text, InBlock: tx.explicit || tx.inScript}
	ctx, cancel := context.WithCancelCause(s.Context())
	call.Cancel = func() { cancel(context.Canceled) }
	call.Env = &function.Env{Context: call.Attach(ctx), Style: call.Settings.Style, MaxGrowth: int(s.engine.config.Memory / 4)}
	call.Style.Now, call.Style.StatementStart, call.Style.Objects = tx.start.UnixMicro(), s.received.UnixMicro(), pgcatalog.NewObjects(call)
	s.refreshCatalog(call)
	return execution{call, cancel}
}

// refreshCatalog lets a call see the catalog, and the files, as they are now.
func (s *Session) refreshCatalog(call *command.Call) {
	call.Catalog = s.begin().data.NewScope(call.Context, call.Settings.SearchPath, call.IsOwner())
	call.Catalog.LockTimeout = call.Settings.LockTimeout
	call.Catalog.Expect(s.foresight)
	s.foresight = nil
}

// step does one piece of a statement's work: preparing, binding or fetching. It
// is where a statement is cancelled, times out, or has its panic contained. Any
// error fails the transaction.
func (s *Session) step(ctx context.Context, x execution, work func() error) (err error) {
	s.stopIdleTimer()
	if s.received.IsZero() {
		s.received = time.Now()
	}
	s.report(activity.Active, x.Text, x.cancel)
	if s.running && s.shared.Backend.TakeCancel() {
		x.cancel(context.Canceled)
	}
	if ctx.Done() != nil && ctx != s.Context() {
		defer x.follow(ctx)()
	}
	if timeout := s.Settings().StatementTimeout; timeout > 0 {
		timer := time.AfterFunc(timeout-time.Since(s.received), func() { x.cancel(context.DeadlineExceeded) })
		defer timer.Stop()
	}
	defer func() {
		if value := recover(); value != nil {
			err = s.panicked(x.Text, value)
		}
		s.report(activity.Active, "", nil)
		s.shared.DeliverNotices()
		if err != nil {
			err = x.explain(err)
			s.observe(x, err)
			s.closePortals(err, func(p *Portal) bool { return p.x.Call == x.Call })
			s.Fail()
		}
	}()
	if err := errors.Join(ctx.Err(), x.Context.Err()); err != nil {
		return err
	}
	return work()
}

// panicked logs a recovered panic, and returns the statement's error.
func (s *Session) panicked(text string, value any) error {
	s.engine.config.Logger.Error("panic in a statement", "query", text, "panic", value, "stack", string(debug.Stack()))
	return sqlerr.New(sqlerr.InternalError, "internal error: %v", value)
}

// follow cancels x if ctx ends before stop is called.
func (x execution) follow(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { x.cancel(context.Cause(ctx)) })
}

// explain gives err its SQLSTATE. Work that merely noticed its cancellation
// reports why it was cancelled.
func (x execution) explain(err error) error {
	if cause := context.Cause(x.Context); cause != nil && errors.Is(err, context.Canceled) {
		err = cause
	}
	return sqlerr.From(err)
}

func (s *Session) report(state activity.State, text string, cancel context.CancelCauseFunc) {
	status := activity.Status{State: state, Application: s.Settings().Get("application_name"), Query: text, QueryStart: s.received, Since: s.received}
	if s.tx != nil {
		status.TransactionStart = s.tx.start
	}
	if state != activity.Active {
		status.Since = time.Now()
	}
	s.shared.Backend.Report(status, cancel)
}

// rest records that the session waits for its client, and for how long it may.
func (s *Session) rest() {
	s.received = time.Time{}
	state, timeout, reason := activity.Idle, s.Settings().IdleTimeout, errIdle
	if s.tx != nil {
		state, timeout, reason = activity.IdleInTransaction, s.Settings().IdleInTransactionTimeout, errIdleInTransaction
		if s.tx.failed {
			state = activity.IdleAfterError
		}
	}
	s.report(state, "", nil)
	if s.stopIdleTimer(); timeout > 0 {
		s.idleTimer = time.AfterFunc(timeout, func() { s.Terminate(reason) })
	}
}

var (
	errIdle              = sqlerr.New(sqlerr.IdleSessionTimeout, "terminating connection due to idle-session timeout")
	errIdleInTransaction = sqlerr.New(sqlerr.IdleInTransactionTimeout, "terminating connection due to idle-in-transaction timeout")
)

func (s *Session) stopIdleTimer() {
	if s.idleTimer != nil {
		s.idleTimer.Stop()
		s.idleTimer = nil
	}
}
