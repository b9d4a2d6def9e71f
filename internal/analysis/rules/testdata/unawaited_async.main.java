class Outbox {
    static void flushLater() {
        new Thread(Outbox::flush).start(); // want
    }

    static void flushNow() throws Exception {
        Thread flusher = new Thread(Outbox::flush);
        flusher.start();
        flusher.join();
    }
}
