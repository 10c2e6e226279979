package dataset

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files lists the files that [Read] may open for path, some of which may not exist: the
// .npz file of "file.npz:name", both files of an IDX pair, or a folder and the data files in it.
func Files(path string) []string {
	file, _ := splitMember(path)
	files := []string{file}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		files = append(files, filepath.Join(file, cifarArchive))
		for _, name := range slices.Concat(cifarFiles(Train), cifarFiles(Test)) {
			files = append(files, filepath.Join(file, name), filepath.Join(file, cifarFolder, name))
		}
		files = slices.AppendSeq(files, maps.Values(idxFiles(file, "images")))
		return slices.AppendSeq(files, maps.Values(idxFiles(file, "labels")))
	}
	if m := idxName.FindStringSubmatch(filepath.Base(file)); m != nil {
		for _, kind := range []string{"images", "labels"} {
			if other := idxFiles(filepath.Dir(file), kind)[m[1]]; other != "" {
				files = append(files, other)
			}
		}
	}
	return files
}
