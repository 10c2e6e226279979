package memory

import (
	"testing"
	"testing/fstest"
)

func TestControlGroups(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  float64
	}{
		"no group": {nil, 1024000},
		"version 2, limited by the parent": {map[string]string{
			"proc/self/cgroup":                  "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max":      "5000\n",
			"sys/fs/cgroup/job/memory.stat":     "anon_thp 7\nanon 1000\nfile 3000\n",
		}, 4000},
		"version 2, throttled": {map[string]string{
			"proc/self/cgroup":              "0::/job\n",
			"sys/fs/cgroup/job/memory.max":  "5000\n",
			"sys/fs/cgroup/job/memory.high": "3000\n",
			"sys/fs/cgroup/job/memory.stat": "anon 1000\n",
		}, 2000},
		"version 1": {map[string]string{
			"proc/self/cgroup": "5:cpu:/\n4:memory:/job\n",
			"sys/fs/cgroup/memory/job/memory.limit_in_bytes": "9000\n",
			"sys/fs/cgroup/memory/job/memory.stat":           "total_rss 500\n",
		}, 8500},
		"version 2, with files in /dev/shm": {map[string]string{
			"proc/self/cgroup":              "0::/job\n",
			"sys/fs/cgroup/job/memory.max":  "5000\n",
			"sys/fs/cgroup/job/memory.stat": "anon 1000\nfile 3500\nshmem_thp 7\nshmem 3000\n",
		}, 1000},
		"version 1, with files in /dev/shm": {map[string]string{
			"proc/self/cgroup": "4:memory:/job/step\n",
			"sys/fs/cgroup/memory/job/memory.limit_in_bytes": "9000\n",
			"sys/fs/cgroup/memory/job/memory.stat":           "shmem 0\ntotal_cache 7000\ntotal_rss 500\ntotal_shmem 6000\n",
		}, 2500},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal: 2000 kB\nMemAvailable:  1000 kB\n")}}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := freeIn(root); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
