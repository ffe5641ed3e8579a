package dev.podbroker.doctor;

import java.util.function.Consumer;

/** One subject of the examination. What it has reported stands, even if it then fails to read something. */
interface Check {
    void run(Consumer<Diagnosis> report);
}
