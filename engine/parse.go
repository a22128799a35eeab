package engine

import (
	"context"

	"github.com/embersql/ember/engine/activity"
	"github.com/embersql/ember/sql"
)

const (
	// A text of shortText bytes is parsed before another thread can wake.
	shortText = 200
	// A text of longText bytes takes some milliseconds to parse.
	longText = 32 << 10
)

// parse returns at least one statement: an empty one if the text has none. Any
// error fails the transaction.
func (s *Session) parse(ctx context.Context, text string) ([]sql.Statement, error) {
	if len(text) >= longText {
		return s.parseAside(ctx, text)
	}
	if len(text) > shortText {
		s.foresight = s.data.Foresee(s.Context(), s.engine.server.RDD.Aside)
	}
	parsed, err := s.parseWith(s.parser(), text)
	if err != nil {
		s.foresight = nil
		s.shared.Latencies.Add(activity.Failed, 0)
		s.Fail()
	}
	return parsed, err
}

// parseAside makes parsing a step that can be cancelled. The grammar cannot be
// stopped, so it is left to finish; the session's next long text waits for that.
func (s *Session) parseAside(ctx context.Context, text string) (parsed []sql.Statement, err error) {
	type outcome struct {
		parsed []sql.Statement
		err    error
	}
	x := s.newExecution("-- a long text, not yet parsed") // it may hold a password
	defer x.cancel(nil)
	err = s.step(ctx, x, func() error {
		if err := s.parsing.Acquire(x.Context, 1); err != nil {
			return err
		}
		done := make(chan outcome, 1)
		go func(parser parser) {
			parsed, err := s.parseWith(parser, text)
			s.parsing.Release(1)
			done <- outcome{parsed, err}
		}(s.parser())
		select {
		case result := <-done:
			parsed = result.parsed
			return result.err
		case <-x.Context.Done():
			return x.Context.Err()
		}
	})
	return parsed, err
}

// parseWith is safe to call from any goroutine.
func (s *Session) parseWith(parser parser, text string) (parsed []sql.Statement, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = s.panicked("", value) // the text may hold a password
		}
	}()
	if parsed, err = parser(text); err == nil && len(parsed) == 0 {
		parsed = make([]sql.Statement, 1)
	}
	return parsed, err
}
