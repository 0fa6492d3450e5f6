// An example's line to its proof, as in Link.java, and the collaborator that examples leave out.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	broker  = os.Getenv("PROOF_BROKER")
	prefix  = os.Getenv("PROOF_PREFIX")
	waiting sync.Map
	lastID  atomic.Int64
)

func init() {
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			id, failure, _ := strings.Cut(lines.Text(), "\t")
			answer, _ := waiting.LoadAndDelete(id)
			answer.(chan string) <- failure
		}
		os.Exit(1)
	}()
}

func emit(event map[string]string) {
	line, _ := json.Marshal(event)
	fmt.Printf("@proof %s\n", line)
}

// handle returns when the proof lets it, or fails as the proof says.
func handle(value []byte) error {
	id, answer := strconv.FormatInt(lastID.Add(1), 10), make(chan string)
	waiting.Store(id, answer)
	emit(map[string]string{"kind": "call", "id": id, "name": "handle", "value": string(value)})
	if failure := <-answer; failure != "" {
		return errors.New(failure)
	}
	emit(map[string]string{"kind": "handled", "value": string(value)})
	return nil
}
