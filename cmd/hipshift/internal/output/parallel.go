package output

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// syncingWorkers is for writes that wait on the disk more than on a processor.
const syncingWorkers = 16

// ForEach calls do on every core. It starts nothing more after an error, or once ctx is done.
func ForEach[T any](ctx context.Context, items []T, do func(T) error) error {
	return forEachOn(ctx, runtime.GOMAXPROCS(0), items, do)
}

func forEachOn[T any](ctx context.Context, workers int, items []T, do func(T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(workers, len(items)) {
		group.Go(func() error {
			for ctx.Err() == nil {
				next := int(taken.Add(1)) - 1
				if next >= len(items) {
					return nil
				}
				if err := do(items[next]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
