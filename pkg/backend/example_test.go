package backend_test

import (
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/backend"
)

// A program asks for the fast back end once, and works with or without it.
func Example() {
	if err := backend.Search(); err != nil {
		log.Printf("%v; carrying on with %s", err, backend.Name())
	}

	// It can go back to pure Go at any time.
	if err := backend.Use("none"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(backend.Name())
	// Output: gonum
}
