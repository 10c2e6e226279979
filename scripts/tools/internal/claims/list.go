package claims

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// ListFile is where a checkout keeps its list.
const ListFile = "notebooks/claims.tsv"

// A List is the statements that the notebooks must settle, in the papers' order.
type List []Statement

// A Statement is a row of a List.
type Statement struct {
	ID, Subject string
}

// ReadList reads a header, and then an id, a tab and a subject on each line.
func ReadList(path string) (List, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var list List
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		id, subject, ok := strings.Cut(strings.TrimSpace(line), "\t")
		if !ok || list.Has(id) {
			return nil, fmt.Errorf("%s:%d: want a new id, a tab and a subject", path, i+2)
		}
		list = append(list, Statement{id, subject})
	}
	return list, nil
}

// Has reports whether the list has a statement with the given id.
func (l List) Has(id string) bool { return l.index(id) < len(l) }

// index returns the place of an id, or len(l) if it has none.
func (l List) index(id string) int {
	if i := slices.IndexFunc(l, func(s Statement) bool { return s.ID == id }); i >= 0 {
		return i
	}
	return len(l)
}

// Sort puts claims in the list's order, with those that it lacks at the end.
func (l List) Sort(claims []*Claim) {
	slices.SortStableFunc(claims, func(a, b *Claim) int { return l.index(a.ID) - l.index(b.ID) })
}

// Covered returns a fault for the statements that no notebook claims, and for each that several do.
func (l List) Covered(claims []*Claim) (faults []error) {
	notebooks := map[string][]string{}
	for _, c := range claims {
		notebooks[c.ID] = append(notebooks[c.ID], c.Notebook)
	}
	var missing []string
	for _, s := range l {
		switch found := notebooks[s.ID]; {
		case len(found) == 0:
			missing = append(missing, s.ID)
		case len(found) > 1:
			faults = append(faults, fmt.Errorf("%s is claimed more than once: in %s", s.ID, strings.Join(found, " and ")))
		}
	}
	if missing != nil {
		faults = append(faults, fmt.Errorf("no notebook settles %s", strings.Join(missing, ", ")))
	}
	return faults
}
