// Command try keeps a rig of the named CLIs running until it is interrupted, so
// that they can be tried by hand, in AgentZero or in another terminal.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"agentzero/bridge/peer/peertest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	rig, err := peertest.Start(os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("agentzero --dir", rig.Dir, "--tab shell \\")
	for _, name := range os.Args[1:] {
		fmt.Printf("  --tab %s1=%s \\\n", name, rig.Command(name))
	}
	fmt.Println("\nDirect the model with {{say TEXT}}, {{run COMMAND}}, {{report DONE(x)}}, {{wait 5s}} or {{fail}} in a prompt.")
	<-ctx.Done()
	stop()
	rig.Close()
}
