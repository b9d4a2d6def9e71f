class Settings {
    private int width, height;

    void saveTo(Registry registry) {
        registry.store(new Gson().toJson(this)); // want
    }
}
