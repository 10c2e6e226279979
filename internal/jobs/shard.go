package jobs

import (
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/refusal"
)

// ParseShard reads a share that is written I/N, for a run that has a store in dir. The empty text is 0, 0.
func ParseShard(text, dir string) (index, count int, err error) {
	if text == "" {
		return 0, 0, nil
	}
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	switch {
	case indexErr != nil || countErr != nil || index < 0 || index >= count:
		return 0, 0, refusal.BadRequestf("`shard` is written I/N with 0 ≤ I < N, such as 0/4, not %q", text)
	case dir == "":
		return 0, 0, refusal.BadRequestf("`shard` needs `store`, a folder that the shards share")
	}
	return index, count, nil
}
