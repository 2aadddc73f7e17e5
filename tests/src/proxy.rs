//! A network between a program and its broker, which a test can break.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use url::Url;

/// Relays connections to a server, until told to cut them or go silent. Later connections work again.
#[derive(Debug)]
pub struct Proxy {
    url: Url,
    address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    connections: Mutex<Vec<Arc<Connection>>>,
    closed: AtomicBool,
}

#[derive(Debug)]
struct Connection {
    ends: [TcpStream; 2],
    silent: AtomicBool,
}

impl Proxy {
    /// Stands in front of the host and port of `url`.
    pub fn to(url: &str) -> Self {
        let mut url = Url::parse(url).expect("the server's address is a URL");
        let server = url.socket_addrs(|| Some(5672)).expect("the server's address resolves");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a loopback port is free");
        let address = listener.local_addr().expect("a listener has an address");
        url.set_ip_host(address.ip()).and(url.set_port(Some(address.port()))).expect("the URL has a host");
        let proxy = Self { url, address, shared: Arc::default() };
        let shared = proxy.shared.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !shared.closed.load(Ordering::SeqCst)) {
                let Ok(server) = TcpStream::connect(&server[..]) else { continue };
                let connection = Arc::new(Connection { ends: [client, server], silent: AtomicBool::new(false) });
                shared.connections().push(connection.clone());
                for from in 0..2 {
                    let connection = connection.clone();
                    std::thread::spawn(move || connection.relay(from));
                }
            }
        });
        proxy
    }

    /// The URL to use in place of the server's.
    pub fn url(&self) -> String {
        self.url.to_string()
    }

    /// How many connections have been made so far.
    pub fn connections(&self) -> usize {
        self.shared.connections().len()
    }

    /// Closes every connection, at both ends.
    pub fn cut(&self) {
        self.shared.connections().iter().for_each(|connection| connection.close());
    }

    /// Leaves every connection open but lets nothing through, not even a close, as a dead router would.
    pub fn silence(&self) {
        self.shared.connections().iter().for_each(|connection| connection.silent.store(true, Ordering::SeqCst));
    }
}

impl Shared {
    fn connections(&self) -> MutexGuard<'_, Vec<Arc<Connection>>> {
        self.connections.lock().expect("no thread panics with the connections")
    }
}

impl Connection {
    fn relay(&self, from: usize) {
        let (mut source, mut sink, mut buffer) = (&self.ends[from], &self.ends[1 - from], [0; 1 << 14]);
        let is_silent = || self.silent.load(Ordering::SeqCst);
        sink.set_nodelay(true).ok();
        while let Ok(count @ 1..) = source.read(&mut buffer) {
            if !is_silent() && sink.write_all(&buffer[..count]).is_err() {
                break;
            }
        }
        if !is_silent() {
            self.close();
        }
    }

    fn close(&self) {
        for end in &self.ends {
            end.shutdown(Shutdown::Both).ok();
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        TcpStream::connect(self.address).ok();
        self.cut();
    }
}
