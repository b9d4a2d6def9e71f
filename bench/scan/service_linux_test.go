package benchmark

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const clients = 16

// method is a test of ordinary size. Each request gives it names and numbers of its own, so nothing can be reused.
const method = `@Test
public void deliversOrder%[1]d() throws Exception {
    Map<String, Integer> items = new HashMap<>();
    items.put("item-%[1]d", 2);
    Order order = new Order%[1]d("customer", items);
    ExecutorService pool = Executors.newFixedThreadPool(2);
    Future<Receipt> receipt = pool.submit(() -> warehouse.ship(order));
    Thread.sleep(%[1]d);
    assertTrue(receipt.isDone());
    assertEquals("[item-%[1]d]", receipt.get().items().keySet().toString());
    pool.shutdown();
}`

// server is a serve process of our own on loopback, which logs to a file as it would in production.
type server struct {
	address string
	pid     int
	client  *http.Client
}

func startServer(b *testing.B, flags ...string) *server {
	log, err := os.Create(filepath.Join(b.TempDir(), "log"))
	check(b, err)
	cmd := exec.Command(command(b), append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	cmd.Stderr = log
	check(b, cmd.Start())
	s := &server{pid: cmd.Process.Pid, client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
	b.Cleanup(func() {
		s.client.CloseIdleConnections()
		check(b, cmd.Process.Signal(syscall.SIGTERM))
		check(b, cmd.Wait())
		check(b, log.Close())
	})
	for range 500 {
		var first struct{ URL string }
		if text, _ := os.ReadFile(log.Name()); json.Unmarshal(text, &first) == nil {
			s.address = strings.TrimPrefix(first.URL, "http://")
			return s
		}
		time.Sleep(10 * time.Millisecond)
	}
	b.Fatal("the service did not start")
	return nil
}

func body(i int) []byte {
	encoded, _ := json.Marshal(map[string][]string{"methods": {fmt.Sprintf(method, i)}})
	return encoded
}

func (s *server) post(body io.Reader) (status int, answer []byte) {
	response, err := s.client.Post("http://"+s.address+"/v1/scan", "application/json", body)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	answer, _ = io.ReadAll(response.Body)
	return response.StatusCode, answer
}

// load sends the requests from first up to end, each as soon as a client is free, and returns their times.
func (s *server) load(b *testing.B, first, end int, isRight func(i int, answer []byte) bool) []time.Duration {
	times := make([]time.Duration, end-first)
	var next atomic.Int64
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for i := first + int(next.Add(1)) - 1; i < end && !b.Failed(); i = first + int(next.Add(1)) - 1 {
				start := time.Now()
				status, answer := s.post(bytes.NewReader(body(i)))
				if times[i-first] = time.Since(start); status != http.StatusOK || !isRight(i, answer) {
					b.Errorf("request %d gave %d: %s", i, status, answer)
				}
			}
		})
	}
	group.Wait()
	return times
}

func (s *server) residentMB(b *testing.B) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.pid))
	check(b, err)
	var size, resident int
	_, err = fmt.Sscan(string(text), &size, &resident)
	check(b, err)
	return float64(resident*os.Getpagesize()) / 1e6
}

func reportRate(b *testing.B, times []time.Duration, elapsed time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(times))/elapsed.Seconds(), "requests/s")
	b.ReportMetric(quantile(times, 0.5), "p50-ms")
	b.ReportMetric(quantile(times, 0.99), "p99-ms")
}

// BenchmarkService sends 200,000 single-test requests, and reads the server's memory on the way.
func BenchmarkService(b *testing.B) {
	const total, step = 200_000, 40_000
	s := startServer(b)
	namesItsTest := func(i int, answer []byte) bool {
		return bytes.Contains(answer, fmt.Appendf(nil, `"#deliversOrder%d"`, i))
	}
	var times []time.Duration
	start := time.Now()
	for done := 0; done < total; done += step {
		times = append(times, s.load(b, done, done+step, namesItsTest)...)
		b.ReportMetric(s.residentMB(b), fmt.Sprintf("MB-at-%03dk", (done+step)/1000))
	}
	reportRate(b, times, time.Since(start))
}

// BenchmarkBadMix checks that answers stay the same, byte for byte, among oversized, malformed and abandoned requests.
func BenchmarkBadMix(b *testing.B) {
	const total, maxBad = 20_000, 20_000
	s, calm := startServer(b), make([][]byte, total)
	s.load(b, 0, total, func(i int, answer []byte) bool { calm[i] = answer; return true })
	var over atomic.Bool
	var group sync.WaitGroup
	kinds := s.badRequests()
	sent := map[string]*atomic.Int64{}
	for name, send := range kinds {
		count := &atomic.Int64{}
		sent[name] = count
		group.Go(func() {
			for ; !over.Load() && count.Add(1) < maxBad; time.Sleep(5 * time.Millisecond) {
				if !send() {
					b.Errorf("a request that is %s got the wrong answer", name)
				}
			}
		})
	}
	start := time.Now()
	times := s.load(b, 0, total, func(i int, answer []byte) bool { return bytes.Equal(answer, calm[i]) })
	reportRate(b, times, time.Since(start))
	over.Store(true)
	group.Wait()
	for name, count := range sent {
		b.ReportMetric(float64(count.Load()), name)
	}
	b.ReportMetric(s.residentMB(b), "MB")
}

func (s *server) badRequests() map[string]func() bool {
	good, huge := body(1), bytes.Repeat([]byte(" "), 9<<20)
	header := func(length int) string {
		return fmt.Sprintf("POST /v1/scan HTTP/1.1\r\nHost: bench\r\nContent-Length: %d\r\n\r\n", length)
	}
	return map[string]func() bool{
		"malformed": func() bool {
			status, _ := s.post(bytes.NewReader(good[:len(good)/2]))
			return status == http.StatusBadRequest
		},
		"oversized":        func() bool { return s.raw(header(len(huge)), huge, "HTTP/1.1 413") },
		"abandoned-upload": func() bool { return s.raw(header(len(good)), good[:20], "") },
		"abandoned-answer": func() bool { return s.raw(header(len(good)), good, "") },
	}
}

// raw writes a request, and hangs up as soon as the answer has begun with want.
func (s *server) raw(header string, body []byte, want string) bool {
	connection, err := net.DialTimeout("tcp", s.address, time.Minute)
	if err != nil {
		return false
	}
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(time.Minute))
	write := func() { _, _ = (&net.Buffers{[]byte(header), body}).WriteTo(connection) } // The server may hang up first.
	if want == "" {
		write()
		return true
	}
	go write()
	got := make([]byte, len(want))
	_, err = io.ReadFull(connection, got)
	return err == nil && string(got) == want
}

// BenchmarkLargeRequests sends four bodies at once, and reports the server's peak memory.
func BenchmarkLargeRequests(b *testing.B) {
	const test = "@Test void t%d() { Cart c = new Cart(); c.add(name, 1); assertEquals(1, c.size()); }\n"
	for _, shape := range []struct{ files, fileBytes int }{{1, 8_000_000}, {1, 1_200_000}, {400, 10_000}, {10, 400_000}} {
		b.Run(fmt.Sprintf("%dx%d", shape.files, shape.fileBytes), func(b *testing.B) {
			var files []map[string]string
			for i := range shape.files {
				var members strings.Builder
				for members.Len() < shape.fileBytes {
					fmt.Fprintf(&members, test, members.Len())
				}
				files = append(files, map[string]string{"path": fmt.Sprintf("T%d.java", i), "content": fmt.Sprintf("class T%d { %s }", i, &members)})
			}
			encoded, err := json.Marshal(map[string]any{"files": files})
			check(b, err)
			s, statuses := startServer(b, "--max-memory", "402653184"), make([]int, 4)
			var group sync.WaitGroup
			for i := range statuses {
				group.Go(func() { statuses[i], _ = s.post(bytes.NewReader(encoded)) })
			}
			group.Wait()
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
			check(b, err)
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			b.Logf("statuses %v, peak %s kB", statuses, strings.Fields(peak)[0])
		})
	}
}
