//! Certificates for `amqps://`.

use std::path::Path;

use lapin::tcp::{OwnedIdentity, OwnedTLSConfig};
use lapin::uri::AMQPScheme;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use crate::address::Nodes;
use crate::error::Error;

/// Reads a private CA, and a client's certificate and key.
pub(crate) fn config(
    nodes: &Nodes,
    ca: Option<&Path>,
    identity: Option<(&Path, &Path)>,
) -> Result<OwnedTLSConfig, Error> {
    if nodes.uris.iter().any(|node| node.scheme == AMQPScheme::AMQP) && (ca.is_some() || identity.is_some()) {
        return Err(Error::Setting("certificates are given, but the broker's URL is not amqps://".into()));
    }
    let cert_chain = ca.map(|path| read_pem(path, "CERTIFICATE")).transpose()?;
    let Some((certificate, key)) = identity else { return Ok(OwnedTLSConfig { identity: None, cert_chain }) };
    let pem = read_pem(certificate, "CERTIFICATE")?;
    check_client_certificate(&pem).map_err(|reason| unusable(certificate, &reason))?;
    let identity = OwnedIdentity::PKCS8 { pem: pem.into(), key: read_pem(key, "PRIVATE KEY")?.into() };
    Ok(OwnedTLSConfig { identity: Some(identity), cert_chain })
}

fn read_pem(path: &Path, label: &str) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(|error| unusable(path, &error.to_string()))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if !text.contains(&format!("{label}-----")) {
        return Err(unusable(path, &format!("it holds no {} in PEM form", label.to_lowercase())));
    }
    Ok(text)
}

/// rustls makes the same check as it connects, but then calls our own certificate the peer's.
fn check_client_certificate(pem: &str) -> Result<(), String> {
    let der = CertificateDer::from_pem_slice(pem.as_bytes()).map_err(|error| format!("its PEM is damaged: {error}"))?;
    match webpki::EndEntityCert::try_from(&der) {
        Ok(_) => Ok(()),
        Err(webpki::Error::UnsupportedCertVersion) => {
            Err("the client certificate is X.509 version 1, and version 3 is needed: \
                 issue it again with an extension, such as extendedKeyUsage=clientAuth"
                .into())
        }
        Err(error) => Err(format!("the client certificate is not valid: {error}")),
    }
}

fn unusable(path: &Path, reason: &str) -> Error {
    Error::Setting(format!("cannot use {}: {reason}", path.display()))
}
