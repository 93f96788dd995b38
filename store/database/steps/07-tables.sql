CREATE TABLE machines (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    served_model INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE measurements (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    user_id INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    feature_version INTEGER NOT NULL,
    value_type TEXT NOT NULL,
    operation TEXT NOT NULL,
    share_threads INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    instruction_sets INTEGER NOT NULL,
    cache_domains INTEGER NOT NULL,
    numa_domains INTEGER NOT NULL,
    kernel TEXT NOT NULL,
    revision INTEGER NOT NULL,
    threads INTEGER NOT NULL CHECK (threads > 0),
    seconds REAL NOT NULL CHECK (seconds > 0),
    setup_seconds REAL NOT NULL CHECK (setup_seconds >= 0),
    extra_bytes INTEGER NOT NULL CHECK (extra_bytes >= 0),
    tuned_calls INTEGER NOT NULL CHECK (tuned_calls >= 0),
    measured_at INTEGER NOT NULL,
    UNIQUE (machine_id, user_id, fingerprint, feature_version, value_type, operation, share_threads,
            ranks, instruction_sets, cache_domains, numa_domains, kernel, revision, threads)
);
CREATE INDEX measurements_by_time ON measurements (user_id, measured_at);

CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL,
    machine_id INTEGER NOT NULL REFERENCES machines,
    user_id INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    feature_version INTEGER NOT NULL,
    value_type TEXT NOT NULL,
    operation TEXT NOT NULL,
    share_threads INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    instruction_sets INTEGER NOT NULL,
    cache_domains INTEGER NOT NULL,
    numa_domains INTEGER NOT NULL,
    measured_at INTEGER NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (machine_id, origin, fingerprint, feature_version, value_type, operation, share_threads,
            ranks, instruction_sets, cache_domains, numa_domains)
);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    user_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('running', 'done', 'failed', 'cancelled')),
    phase TEXT NOT NULL,
    progress REAL NOT NULL CHECK (progress BETWEEN 0 AND 1),
    seconds_spent REAL NOT NULL,
    seconds_planned REAL NOT NULL,
    created_at INTEGER NOT NULL,
    failure TEXT NOT NULL,
    settings TEXT NOT NULL,
    uploads TEXT NOT NULL,
    results TEXT NOT NULL,
    warnings TEXT NOT NULL
);
CREATE TABLE models (
    machine_id INTEGER NOT NULL REFERENCES machines,
    version INTEGER NOT NULL CHECK (version > 0),
    incumbent INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    summary TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (machine_id, version)
);

-- AUTOINCREMENT, so that a revoked token's id never comes to mean another.
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL,
    digest BLOB NOT NULL CHECK (length(digest) = 32),
    label TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    privileged INTEGER NOT NULL,
    admin_group INTEGER NOT NULL
);

-- Times are seconds since 1970, with a fraction so that they order what came within one second.
-- An id is never used again, since callers hold on to them.
CREATE TABLE matrices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    nnz INTEGER NOT NULL,
    value_type TEXT NOT NULL,
    name TEXT,
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    requests INTEGER NOT NULL,
    features TEXT,
    UNIQUE (user_id, fingerprint, rows, cols, nnz, value_type)
);
CREATE INDEX matrices_by_time ON matrices (user_id, last_seen);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL,
    matrix_id INTEGER NOT NULL REFERENCES matrices ON DELETE CASCADE,
    digest INTEGER NOT NULL, -- of the request and its answer, by which a repeat is known
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    requests INTEGER NOT NULL,
    name TEXT,
    machine TEXT NOT NULL,
    calls INTEGER NOT NULL,
    threads_allowed INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    reproducible INTEGER NOT NULL,
    max_extra_bytes INTEGER NOT NULL,
    kernel TEXT NOT NULL,
    format TEXT NOT NULL,
    reordering TEXT NOT NULL,
    threads INTEGER NOT NULL,
    predicted_speedup REAL NOT NULL,
    speedup_low REAL NOT NULL,
    speedup_high REAL NOT NULL,
    predicted_seconds REAL NOT NULL,
    baseline_seconds REAL NOT NULL,
    setup_seconds REAL NOT NULL,
    extra_bytes INTEGER NOT NULL,
    break_even_calls INTEGER,
    source TEXT NOT NULL,
    bottleneck TEXT NOT NULL,
    model INTEGER,
    reason TEXT NOT NULL,
    alternatives TEXT NOT NULL
);
CREATE INDEX decisions_by_time ON decisions (user_id, last_seen);
CREATE INDEX decisions_by_matrix ON decisions (matrix_id, digest);

CREATE TABLE twins (
    id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL REFERENCES machines,
    name TEXT UNIQUE, -- NULL for one that this daemon probed
    summary TEXT NOT NULL, -- its JSON, less the next two members
    curves TEXT NOT NULL,
    topology TEXT NOT NULL
);
CREATE UNIQUE INDEX probed_twins ON twins (machine_id) WHERE name IS NULL;

CREATE TABLE load_samples (
    id INTEGER PRIMARY KEY,
    time_ms INTEGER NOT NULL UNIQUE,
    seconds REAL NOT NULL,
    watts REAL,
    coarse_watts REAL,
    load_percent BLOB NOT NULL,  -- a byte for each CPU
    frequency_mhz BLOB NOT NULL, -- two bytes for each, in the host's order
    nodes BLOB NOT NULL          -- three 64-bit numbers for each: node, used bytes, total bytes
);
CREATE TABLE observations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- so that a deleted run's id never names another
    user_id INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    label TEXT NOT NULL,
    command TEXT NOT NULL,
    host TEXT NOT NULL,
    affinity TEXT NOT NULL,
    cpus TEXT NOT NULL,
    exit_status INTEGER NOT NULL,
    signal INTEGER NOT NULL,
    seconds REAL NOT NULL,
    user_seconds REAL NOT NULL,
    system_seconds REAL NOT NULL,
    peak_memory_bytes INTEGER NOT NULL,
    context_switches INTEGER NOT NULL,
    energy_joules TEXT NOT NULL, -- this and the rest are JSON
    events TEXT NOT NULL,
    timeline TEXT
);
CREATE INDEX observations_by_user ON observations (user_id, stored_at);

CREATE TABLE partitions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- so that a deleted one's id never names another
    user_id INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    name TEXT NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    nnz INTEGER NOT NULL,
    parts INTEGER NOT NULL,
    objective TEXT NOT NULL,
    tool TEXT NOT NULL,
    tolerance REAL NOT NULL,
    seed INTEGER NOT NULL,
    cut INTEGER,
    cut_nets INTEGER NOT NULL,
    volume INTEGER NOT NULL,
    max_volume INTEGER NOT NULL,
    messages INTEGER NOT NULL,
    max_neighbours INTEGER NOT NULL,
    mean_neighbours REAL NOT NULL,
    imbalance REAL NOT NULL,
    seconds REAL NOT NULL,
    file_bytes INTEGER NOT NULL, -- of the part numbers, unpacked
    packed BLOB NOT NULL         -- them, in gzip; last, so that it is neither built in memory nor read by a list
);
CREATE INDEX partitions_by_user ON partitions (user_id, stored_at);
