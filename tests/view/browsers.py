"""Starting headless browsers that reach no network. Naming the driver keeps Selenium from
downloading one."""

import os
import shutil

# Each browser with its driver, by the names that they have on PATH.
PROGRAMS = {"chromium": "chromedriver", "firefox": "geckodriver"}

_CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}


def is_installed(name):
    return bool(shutil.which(name) and shutil.which(PROGRAMS[name]))


def start(name, home):
    """`home` is a scratch folder for whatever the browser keeps."""
    from selenium import webdriver

    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    driver = shutil.which(PROGRAMS[name])
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "MOZ_CRASHREPORTER_DISABLE": "1"}
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        for preference, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(preference, value)
        launch, service = webdriver.Firefox, webdriver.FirefoxService(driver, env=environment)
    else:
        options = webdriver.ChromeOptions()
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in _CHROMIUM_FLAGS:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise
        launch, service = webdriver.Chrome, webdriver.ChromeService(driver, env=environment)
    options.binary_location = os.path.realpath(shutil.which(name))
    # For script errors, and for a viewport smaller than a window can be.
    options.enable_bidi = True
    return launch(options, service)
