//go:build !js

package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// description marks a stream as a sweep's, and so as ours to remove.
const description = "Jobs and results of an Orrery sweep"

// A queue is what one sweep keeps on the server.
type queue struct {
	link    *Link
	id      id
	stream  jetstream.Stream
	results jetstream.Consumer
}

func openQueue(ctx context.Context, link *Link, packed []byte, ackWait time.Duration) (*queue, error) {
	q := &queue{link: link, id: id(rand.Text()[:12])}
	err := link.retry(ctx, requestTime, func(ctx context.Context) error { return q.create(ctx, ackWait) })
	if err == nil {
		err = link.put(ctx, q.id, planObject, packed)
	}
	if err != nil {
		_ = remove(ctx, link, q.id) // the first error says more
		return nil, err
	}
	return q, nil
}

// create may be repeated.
func (q *queue) create(ctx context.Context, ackWait time.Duration) (err error) {
	q.stream, err = q.link.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: q.id.store(), Description: description, Subjects: []string{q.id.jobs(), q.id.results()},
		Retention: jetstream.WorkQueuePolicy,
	})
	if err != nil {
		return err
	}
	q.results, err = q.consumer(ctx, jetstream.ConsumerConfig{
		Durable: resultConsumer, FilterSubject: q.id.results(), AckWait: ackWait, InactiveThreshold: lease,
	})
	if err != nil {
		return err
	}
	// Workers count the deliveries. Under the server's own limit an exhausted job
	// stays in the stream, and the one advisory that tells of it can be lost.
	_, err = q.consumer(ctx, jetstream.ConsumerConfig{
		Durable: jobConsumer, FilterSubject: q.id.jobs(), AckWait: ackWait, MaxAckPending: -1, MaxWaiting: 1 << 16,
	})
	if err != nil {
		return err
	}
	_, err = q.link.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: q.id.store()})
	return err
}

// consumer looks first: on a work queue, server 2.9 refuses to make one twice.
func (q *queue) consumer(ctx context.Context, config jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	if c, err := q.stream.Consumer(ctx, config.Durable); !gone(err) {
		return c, err
	}
	return q.stream.CreateOrUpdateConsumer(ctx, config)
}

// push queues a job. It fails with an error that is gone if the stream is.
func (q *queue) push(ctx context.Context, j job) error {
	return q.link.send(ctx, q.id, q.id.jobs(), encode(j), jetstream.WithMsgID(strconv.FormatInt(j.Number, 10)))
}

// send stores a message in a sweep's stream.
func (l *Link) send(ctx context.Context, sweep id, subject string, data []byte, options ...jetstream.PublishOpt) error {
	return l.retry(ctx, requestTime, func(ctx context.Context) error {
		_, err := l.js.Publish(ctx, subject, data, options...)
		if errors.Is(err, jetstream.ErrNoStreamResponse) {
			if _, why := l.js.Stream(ctx, sweep.store()); gone(why) {
				return why
			}
		}
		return err
	})
}

// pull passes on the results that come within a short while.
func (q *queue) pull(ctx context.Context, accept func(result) error) error {
	const most, wait = 64, 200 * time.Millisecond
	batch, err := q.results.Fetch(most, jetstream.FetchMaxWait(wait))
	if err != nil {
		pause(ctx, retryPause) // the audit finds a fault that lasts
		return nil
	}
	for message := range batch.Messages() {
		r, err := q.read(ctx, message.Data())
		if err == nil {
			err = accept(r)
		}
		if err != nil {
			return err
		}
		_ = message.Ack() // at worst it comes again
	}
	if batch.Error() != nil {
		pause(ctx, retryPause)
	}
	return nil
}

func (q *queue) read(ctx context.Context, data []byte) (r result, err error) {
	if err = json.Unmarshal(data, &r); err == nil && r.Object != "" {
		name := r.Object
		if data, err = q.link.get(ctx, q.id, name); gone(err) {
			return r, nil // it has come before; or it was lost, and without rows its job is queued again
		} else if err != nil {
			return r, err
		}
		if store, err := q.link.js.ObjectStore(ctx, q.id.store()); err == nil {
			_ = store.Delete(ctx, name) // at worst it goes with the store
		}
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		return r, fmt.Errorf("a worker sent a result that cannot be read: %w", err)
	}
	return r, nil
}

// audit reports whether the stream is empty. Its error is gone if any part is.
func (q *queue) audit(ctx context.Context) (empty bool, err error) {
	err = q.link.retry(ctx, requestTime, func(ctx context.Context) error {
		info, err := q.stream.Info(ctx)
		if err != nil {
			return err
		}
		if empty = info.State.Msgs == 0; info.State.Consumers < 2 {
			return jetstream.ErrConsumerNotFound
		}
		return nil
	})
	return empty, err
}

// remove ends a sweep on the server, even after an interruption.
func remove(ctx context.Context, link *Link, sweep id) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = link.conn.Publish(noticeSubject, encode(notice{Version: version, ID: sweep, Ended: true})) // else workers miss its beat
	return link.retry(ctx, requestTime, func(ctx context.Context) error {
		// The stream goes last, because it is what removeDead looks for.
		if err := link.js.DeleteObjectStore(ctx, sweep.store()); err != nil && !gone(err) {
			return err
		}
		if err := link.js.DeleteStream(ctx, sweep.store()); !gone(err) {
			return err
		}
		return nil
	})
}

// removeDead clears away what killed sweeps left, as far as it can. The server
// drops the consumer of results when nobody has pulled from it for a lease.
func removeDead(ctx context.Context, link *Link, leastAge time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	var old []string
	for info := range link.js.ListStreams(ctx).Info() {
		if info.Config.Description == description && time.Since(info.Created) > leastAge {
			old = append(old, info.Config.Name)
		}
	}
	for _, name := range old {
		if _, err := link.js.Consumer(ctx, name, resultConsumer); gone(err) {
			_ = remove(ctx, link, id(strings.TrimPrefix(name, storePrefix)))
		}
	}
}
