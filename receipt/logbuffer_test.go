package receipt

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestALogIsItsHeadAndTailAtEveryBoundary(t *testing.T) {
	var stream []byte
	for i := 0; len(stream) < 2*capacity; i++ {
		stream = fmt.Appendf(stream, "%d\n", i)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{0, 1, logHead + logTail, logHead + logTail + 1, capacity, capacity + 1, 2 * capacity} {
		var b logBuffer
		for rest := stream[:size]; len(rest) > 0; {
			n, _ := b.Write(rest[:min(len(rest), 1+random.IntN(300_000))])
			rest = rest[n:]
		}
		want, leftOut := stream[:size], size-logHead-logTail
		if leftOut > 0 {
			want = fmt.Appendf(nil, "%s\n[devstate: %d bytes left out]\n%s", stream[:logHead], leftOut, stream[size-logTail:size])
		}
		if got, log := b.masked(); !bytes.Equal(got, want) || log.Bytes != int64(size) || log.Truncated != (leftOut > 0) {
			t.Errorf("of %d bytes, %d were kept as %+v; want %d", size, len(got), log, len(want))
		}
	}
}
