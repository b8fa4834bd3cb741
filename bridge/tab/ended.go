package tab

import "context"

// AwaitEnd returns once a tab that was closed has no program left, or ctx has ended.
func (t *Tab) AwaitEnd(ctx context.Context) error {
	ended := make(chan struct{})
	go func() {
		<-t.gone
		t.io.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
