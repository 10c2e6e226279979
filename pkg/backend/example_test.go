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
	fmt.Println("self-test:", backend.SelfTest())

	backend.UseGonum()
	fmt.Println(backend.Name())
	// Output:
	// self-test: <nil>
	// gonum
}
