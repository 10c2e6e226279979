package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
)

func system() float64 { return freeIn(os.DirFS("/")) }

// freeIn reads the free memory of the machine, and of the control groups that
// hold the process, from the kernel's files under root.
func freeIn(root fs.FS) float64 {
	free := float64(unknown)
	if kB, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		free = 1024 * kB
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // No file, no groups.
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(fields) < 3:
		case fields[1] == "":
			// Above memory.high a process is not killed, but all but stopped.
			for _, limitFile := range []string{"memory.max", "memory.high"} {
				free = min(free, groupFree(root, "sys/fs/cgroup", fields[2], limitFile, "anon ", "shmem "))
			}
		case fields[1] == "memory":
			free = min(free, groupFree(root, "sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes", "total_rss ", "total_shmem "))
		}
	}
	return free
}

// groupFree returns the least room left in a control group and its ancestors. The
// memory in use is the sum of usedKeys in memory.stat: that of the processes, and
// shared memory, which includes the files of /dev/shm and any other tmpfs. Files
// cached from a disk do not count, since the kernel can drop them.
func groupFree(root fs.FS, mount, group, limitFile string, usedKeys ...string) float64 {
	free := math.Inf(1)
	for dir := path.Join("/", group); ; dir = path.Dir(dir) {
		if room, ok := number(root, path.Join(mount, dir, limitFile), ""); ok {
			for _, key := range usedKeys {
				used, _ := number(root, path.Join(mount, dir, "memory.stat"), key)
				room -= used
			}
			free = min(free, room)
		}
		if dir == "/" {
			return free
		}
	}
}

// number returns the number that follows key at the start of a line of a file.
func number(root fs.FS, file, key string) (float64, bool) {
	text, _ := fs.ReadFile(root, file) // No file, no number.
	for line := range strings.Lines(string(text)) {
		rest, ok := strings.CutPrefix(line, key)
		if fields := strings.Fields(rest); ok && len(fields) > 0 {
			v, err := strconv.ParseFloat(fields[0], 64)
			return v, err == nil
		}
	}
	return 0, false
}
