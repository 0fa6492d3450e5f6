// The peer of the lag benchmark: for each line of input, it reads every group's lag with franz-go's kadm.
// Its arguments are the broker's address, and the address to dial in its place.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, os.Args[2])
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(os.Args[1]), kgo.Dialer(dial))
	check(err)
	admin := kadm.NewClient(client)

	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		start := time.Now()
		groups, err := admin.ListGroups(context.Background())
		check(err)
		lags, err := admin.Lag(context.Background(), groups.Groups()...)
		check(err)
		elapsed := time.Since(start)

		var total int64
		for _, group := range lags {
			check(group.Error())
			total += group.Lag.Total()
		}
		fmt.Printf("{\"ms\": %f, \"lag\": %d}\n", elapsed.Seconds()*1000, total)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
